package function

import (
	"fmt"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/converge/document"
	"github.com/provider-pulsar/provider-pulsar/internal/testenv/memory"
)

func TestManyConfigsAndInputsTakeLinearMemory(t *testing.T) {
	sink, specs := &v1alpha1.Sink{}, document.Object{}
	sink.Spec.ForProvider.Configs = map[string]extv1.JSON{}
	for i := range 2000 {
		sink.Spec.ForProvider.Configs[fmt.Sprint("key", i)] = extv1.JSON{Raw: []byte(`"value"`)}
		specs[fmt.Sprint("a/b/topic", i)] = []byte(`{"receiverQueueSize":1}`)
	}
	found := document.Object{inputSpecs: document.JSON(specs)}
	e := &component{Subject: &converge.Subject{}, view: viewSink(sink)}
	memory.Linear(t, len(document.JSON(sink))+len(found[inputSpecs]), 500, func() {
		c := e.rules.Compare(declare(t.Context(), e.Subject, e.view).wanted, nil, found)
		if shown := e.shown(c, found); len(c.Owned) != 2000 || shown.Get(inputs) == nil {
			t.Errorf("%d fields are owned, and %s are shown", len(c.Owned), shown.Keys())
		}
	})
}
