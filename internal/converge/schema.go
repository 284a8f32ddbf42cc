package converge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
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

// tie stands for the broker's word that a declared schema is this version.
func (v schemaVersion) tie(declared *v1alpha1.SchemaInfo) string {
	return digest(fmt.Appendf(nil, "%q %q %d %q %q", declared.Type, declared.Schema, v.Version, v.Type, v.Data))
}

// planSchema looks for the declared schema among the topic's versions, since producers may add newer
// ones and Pulsar has no rollback. last is what status showed before.
func (s *Session) planSchema(ctx context.Context, plan *Plan, topic pulsar.Name, declared *v1alpha1.SchemaInfo, last *v1alpha1.SchemaObservation, observer bool) (*v1alpha1.SchemaObservation, error) {
	if declared == nil && (!observer || !plan.Exists) {
		return nil, nil
	}
	// The broker decodes this one segment twice.
	base := pulsar.Path("schemas", topic.Tenant, topic.Namespace, pulsar.Escape(topic.Topic))
	var versions schemaVersions
	if plan.Exists {
		var err error
		if versions, err = pulsar.Get[schemaVersions](ctx, s, base+"/schemas"); pulsar.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("schemaInfo: %w", err)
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
		return latest, nil
	}

	wanted, err := schema.Meaning(declared.Type, declared.Schema)
	if err != nil {
		plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonInvalidSpec, "schemaInfo.schema: %w", err))
		return nil, nil
	}
	for _, v := range slices.Backward(versions.All) {
		seen := &v1alpha1.SchemaObservation{SchemaInfo: v.info(), Version: v.Version}
		seen.Schema = ""
		if meaning, _ := schema.Meaning(seen.Type, v.Data); meaning != wanted {
			if seen.Digest = v.tie(declared); seen.Digest != s.schemaTie && (last == nil || seen.Digest != last.Digest) {
				continue
			}
		}
		if key := schema.OtherLayout(declared.Type, declared.Properties, v.Properties); key != "" {
			plan.Problems = append(plan.Problems, reason.New(v1alpha1.ReasonRefused,
				"schemaInfo.properties: version %d has the same definition with %s %q, and Pulsar cannot change that alone", v.Version, key, v.Properties[key]))
		}
		return seen, nil
	}
	plan.Changes = append(plan.Changes, Change{
		Field: "schemaInfo", Found: found, Wanted: "the declared " + declared.Type + " schema among the versions",
		Apply: func(ctx context.Context) error { return s.uploadSchema(ctx, base, declared) },
	})
	return nil, nil
}

func (s *Session) uploadSchema(ctx context.Context, base string, declared *v1alpha1.SchemaInfo) error {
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
	if body, err = s.Do(ctx, pulsar.Call{Method: http.MethodPost, Path: base + "/schema", Body: body}); err != nil {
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
	return s.Confirm(ctx, base+"/schemas", func(body []byte) bool {
		var versions schemaVersions
		_ = json.Unmarshal(body, &versions) // What does not decode has no version.
		i := slices.IndexFunc(versions.All, func(v schemaVersion) bool { return v.Version == reply.Version.Version })
		if i < 0 || versions.All[i].info().Type != declared.Type {
			return false
		}
		s.schemaTie = versions.All[i].tie(declared)
		return true
	})
}
