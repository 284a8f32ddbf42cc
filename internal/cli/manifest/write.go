package manifest

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
)

// An Object is a managed resource or a config.
type Object interface {
	metav1.Object
	runtime.Object
}

// Write prints objects as a YAML stream, without status.
func Write(w io.Writer, objects ...Object) error {
	for _, object := range objects {
		data, err := json.Marshal(object)
		if err != nil {
			return err
		}
		var parts map[string]json.RawMessage
		if err := json.Unmarshal(data, &parts); err != nil {
			return err
		}
		delete(parts, "status")
		if data, err = yaml.Marshal(parts); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "---\n%s", data); err != nil {
			return err
		}
	}
	return nil
}

// Management says what the provider may do with the resources that a command writes.
type Management struct {
	ObserveOnly, NoDelete bool
	Config                Config
}

// Apply fills in what is alike for every kind: type, management policies and config.
func (m Management) Apply(mg api.Resource) {
	mg.GetObjectKind().SetGroupVersionKind(api.SchemeGroupVersion.WithKind(mg.Identity().Kind))
	switch {
	case m.ObserveOnly:
		mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	case m.NoDelete:
		mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate})
	}
	if m.Config != (Config{}) {
		mg.SetProviderConfigReference(new(xpv2.ProviderConfigReference(m.Config)))
	}
}

// A Config names a provider config. Its text is KIND/NAME.
type Config xpv2.ProviderConfigReference

func (c Config) String() string { return c.Kind + "/" + c.Name }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Config) UnmarshalText(text []byte) error {
	given, name, _ := strings.Cut(string(text), "/")
	for _, kind := range []string{api.ProviderConfigKind, api.ClusterProviderConfigKind} {
		if strings.EqualFold(given, kind) && name != "" {
			*c = Config{Kind: kind, Name: name}
			return nil
		}
	}
	return fmt.Errorf("%q must be ProviderConfig/NAME or ClusterProviderConfig/NAME", text)
}
