package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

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
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		node, err := layOut(decoder)
		if err != nil {
			return err
		}
		arrange(node)

		text := bytes.NewBufferString("---\n")
		encoder := yaml.NewEncoder(text)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		if err := errors.Join(encoder.Encode(node), encoder.Close()); err != nil {
			return err
		}
		if _, err := text.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

// Management says what the provider may do with the resources that a command writes.
type Management struct {
	ObserveOnly, NoDelete bool
	// Deletable names the kinds that NoDelete does not apply to.
	Deletable []string
	Config    Config
}

// Apply fills in what is alike for every kind: type, management policies and config.
func (m Management) Apply(mg api.Resource) {
	mg.GetObjectKind().SetGroupVersionKind(api.SchemeGroupVersion.WithKind(mg.Identity().Kind))
	switch {
	case m.ObserveOnly:
		mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	case m.NoDelete && !slices.Contains(m.Deletable, mg.Identity().Kind):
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
