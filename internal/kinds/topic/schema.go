package topic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/cache"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/kinds/topic/schema"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

type schemaVersion struct {
	Version    int64             `json:"version"`
	Type       string            `json:"type"`
	Data       string            `json:"data"`
	Properties map[string]string `json:"properties"`
}

type schemaVersions struct {
	All []schemaVersion `json:"getSchemaResponses"`
}

func (v schemaVersion) info() v1alpha1.SchemaInfo {
	info := v1alpha1.SchemaInfo{Type: v.Type, Schema: v.Data, Properties: v.Properties}
	if info.Type == "NONE" {
		info.Type = "BYTES"
	}
	return info
}

// digest records that the broker has matched a declared schema to this version.
func (v schemaVersion) digest(declared *v1alpha1.SchemaInfo) string {
	return cache.Digest(fmt.Appendf(nil, "%q %q %d %q %q", declared.Type, declared.Schema, v.Version, v.Type, v.Data))
}

// planSchema looks for the declared schema among the topic's versions, since producers may add newer
// ones and Pulsar has no rollback.
func (t *topic) planSchema(ctx context.Context, plan *converge.Plan, status *v1alpha1.TopicObservation) error {
	declared, last := t.spec.SchemaInfo, t.mg.Status.AtProvider.SchemaInfo
	if declared == nil && (!t.ShowAll || !plan.Exists) {
		return nil
	}
	// The broker decodes this one segment twice.
	base := pulsar.Path("schemas", t.Name.Tenant, t.Name.Namespace, pulsar.Escape(t.Name.Topic))
	var versions schemaVersions
	if plan.Exists {
		var err error
		if versions, err = pulsar.Get[schemaVersions](ctx, t.Cache, base+"/schemas"); pulsar.IgnoreNotFound(err) != nil {
			return fmt.Errorf("schemaInfo: %w", err)
		}
	}
	var latest *v1alpha1.SchemaObservation
	found := "no schema"
	if len(versions.All) > 0 {
		v := slices.MaxFunc(versions.All, func(a, b schemaVersion) int { return cmp.Compare(a.Version, b.Version) })
		latest = &v1alpha1.SchemaObservation{SchemaInfo: v.info(), Version: v.Version}
		found = fmt.Sprintf("%s version %d", latest.Type, v.Version)
	}
	if declared == nil {
		status.SchemaInfo = latest
		return nil
	}

	wanted, err := schema.Meaning(declared.Type, declared.Schema)
	if err != nil {
		plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonInvalidSpec, "schemaInfo.schema: %w", err))
		return nil
	}
	for _, v := range slices.Backward(versions.All) {
		seen := &v1alpha1.SchemaObservation{SchemaInfo: v.info(), Version: v.Version}
		seen.Schema = ""
		if meaning, _ := schema.Meaning(seen.Type, v.Data); meaning != wanted {
			if seen.Digest = v.digest(declared); seen.Digest != t.uploadDigest && (last == nil || seen.Digest != last.Digest) {
				continue
			}
		}
		if key := schema.OtherLayout(declared.Type, declared.Properties, v.Properties); key != "" {
			plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonRefused,
				"schemaInfo.properties: version %d has the same definition with %s %q, and Pulsar cannot change that alone", v.Version, key, v.Properties[key]))
		}
		status.SchemaInfo = seen
		return nil
	}
	plan.Changes = append(plan.Changes, converge.Change{
		Field: "schemaInfo", Found: found, Wanted: "the declared " + declared.Type + " schema among the versions",
		Apply: func(ctx context.Context, w *converge.Writer) error { return t.uploadSchema(ctx, w, base, declared) },
	})
	return nil
}

func (t *topic) uploadSchema(ctx context.Context, w *converge.Writer, base string, declared *v1alpha1.SchemaInfo) error {
	upload := struct {
		Type       string            `json:"type"`
		Schema     string            `json:"schema"`
		Properties map[string]string `json:"properties"`
	}{declared.Type, declared.Schema, declared.Properties}
	if upload.Properties == nil {
		upload.Properties = map[string]string{}
	}
	body, err := json.Marshal(upload)
	if err != nil {
		return err
	}
	if body, err = w.Do(ctx, pulsar.Call{Method: http.MethodPost, Path: base + "/schema", Body: body}); err != nil {
		if pulsar.Status(err) == http.StatusConflict {
			return fmt.Errorf("schemaCompatibilityStrategy does not let it follow the existing versions: %w", err)
		}
		return err
	}
	var reply struct {
		Version struct {
			Version int64 `json:"version"`
		} `json:"version"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return reason.New(v1alpha1.ReasonBrokerError, "the reply to the upload names no version: %w", err)
	}
	return w.Confirm(ctx, base+"/schemas", func(body []byte) bool {
		var versions schemaVersions
		_ = json.Unmarshal(body, &versions) // What does not decode has no version.
		i := slices.IndexFunc(versions.All, func(v schemaVersion) bool { return v.Version == reply.Version.Version })
		if i < 0 || versions.All[i].info().Type != declared.Type {
			return false
		}
		t.uploadDigest = versions.All[i].digest(declared)
		return true
	})
}
