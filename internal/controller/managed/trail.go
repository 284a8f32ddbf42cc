package managed

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/controller/ownership"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
)

// This file has every line that a managed resource adds to the audit trail. docs/operating.md lists them.

// maxCalls keeps the line of a topic with many partitions short enough for log collectors.
const maxCalls = 20

// logWrite is the Applier's Log.
func (p *pass) logWrite(w converge.Write) {
	c := w.Change
	level, what := p.classify(c)
	text := func(key, value string) slog.Attr { return slog.String(key, p.subject.Clean(value)) }
	attrs := []slog.Attr{slog.String("field", c.Field), text("found", c.Found), text("wanted", c.Wanted)}
	risk := cmp.Or(c.Effect.Risk, c.Danger, c.Warning)
	if c.Action == converge.ActionCreate {
		risk = p.subject.Lost
	}
	if attrs = append(attrs, text("warning", risk)); risk != "" {
		level = slog.LevelWarn
	}
	if w.Err != nil {
		attrs = append(attrs, slog.String("attempted", what), text("error", w.Err.Error()))
		if len(c.Shares) > 0 {
			// If the call took effect, these are in sync by the next try, and get no line of their own.
			attrs = append(attrs, slog.Any("otherFields", c.Shares))
		}
		level, what = slog.LevelWarn, "WriteIncomplete"
	}
	var calls []string
	for _, call := range w.Calls[:min(len(w.Calls), maxCalls)] {
		calls = append(calls, call.String())
	}
	if calls != nil {
		attrs = append(attrs, slog.Any("calls", calls))
	}
	if more := len(w.Calls) - len(calls); more > 0 {
		attrs = append(attrs, slog.Int("moreCalls", more))
	}
	p.logLine(level, what, w.Name, attrs...)
}

func (p *pass) classify(c converge.Change) (slog.Level, string) {
	switch {
	case c.Action == converge.ActionDelete:
		return slog.LevelInfo, "Deleted"
	case c.Action == converge.ActionRestore:
		return slog.LevelWarn, "Restored"
	case c.Action == converge.ActionCreate && (p.subject.Lost != "" || converge.WasReady(p.before)):
		return slog.LevelWarn, eventRecreated
	case c.Action == converge.ActionCreate:
		return slog.LevelInfo, "Created"
	case p.causeOf(c) == causeDrift:
		return slog.LevelWarn, eventDriftRepaired
	case p.causeOf(c) == causeRotation:
		return slog.LevelInfo, "Rotated"
	}
	return slog.LevelInfo, "Updated"
}

// logConditions logs holds, other problems and their ends. It compares with the stored status, so that neither a retry
// nor a restart repeats a line.
func (p *pass) logConditions() {
	paused := func(mg v1alpha1.Resource) bool {
		return mg.GetCondition(xpv2.TypeSynced).Reason == xpv2.ReasonReconcilePaused
	}
	if paused(p.mg) {
		if !paused(p.before) {
			p.logLine(slog.LevelInfo, "Paused", p.pulsarName())
		}
		return
	}
	if paused(p.before) {
		p.logLine(slog.LevelInfo, "Resumed", p.pulsarName())
	}
	now, last := p.mg.GetCondition(xpv2.TypeReady), p.before.GetCondition(xpv2.TypeReady)
	switch {
	case now.Reason == last.Reason && now.Message == last.Message:
	case p.err != nil:
		level := slog.LevelWarn
		if now.Reason == v1alpha1.ReasonChangePending {
			level = slog.LevelInfo
		}
		p.logLine(level, "NotReady", p.pulsarName(), slog.String("reason", string(now.Reason)), slog.String("message", now.Message))
	case now.Status == corev1.ConditionTrue && (last.Status == corev1.ConditionFalse || last.Reason == v1alpha1.ReasonPaused):
		p.logLine(slog.LevelInfo, "Ready", p.pulsarName(), slog.String("was", string(last.Reason)))
	}
}

// logOwnership logs an event if it says who manages the external resource. The others retell a write or a condition.
func (p *pass) logOwnership(why, message string) {
	switch why {
	case eventAdopted, eventHandedOver:
		p.logLine(slog.LevelInfo, why, p.pulsarName(), slog.String("message", message))
	case eventClusterChanged:
		p.logLine(slog.LevelWarn, why, p.pulsarName(), slog.String("message", message))
	}
}

// logRelease logs an owner that has gone, and has left its external resource to no one.
func (p *pass) logRelease() {
	if ownership.IsOwner(p.mg) && !converge.May(p.mg, xpv2.ManagementActionDelete) {
		p.logLine(slog.LevelInfo, "Orphaned", p.pulsarName())
	}
}

// pulsarName is zero until the name has been resolved for the first time.
func (p *pass) pulsarName() pulsar.Name {
	return cmp.Or(cmp.Or(p.subject, &converge.Subject{}).Name, ownership.PinnedName(p.kind, p.mg))
}

// logLine leaves out empty texts.
func (p *pass) logLine(level slog.Level, what string, name pulsar.Name, more ...slog.Attr) {
	cluster, config := ownership.PinnedCluster(p.mg), ""
	if p.config != nil {
		cluster = cmp.Or(cluster, p.config.ClusterID)
	}
	if ref := p.mg.GetProviderConfigReference(); ref != nil {
		config = ref.Kind + "/" + ref.Name
	}
	attrs := slices.Concat([]slog.Attr{
		slog.String("kind", p.kind.Name), slog.String("namespace", p.id.Namespace), slog.String("name", p.id.Name), slog.String("pulsarName", name.String()),
	}, more, []slog.Attr{
		slog.Int64("generation", p.mg.GetGeneration()), slog.String("config", config), slog.String("cluster", cluster),
	})
	attrs = slices.DeleteFunc(attrs, func(a slog.Attr) bool { return a.Value.String() == "" })
	p.Trail.LogAttrs(context.Background(), level, what, attrs...)
}
