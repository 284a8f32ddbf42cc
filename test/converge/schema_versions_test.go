package converge_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func record(more, fields string) string {
	return `{"type":"record","name":"Order",` + more + `"fields":[` + fields + `]}`
}

const idField = `{"name":"id","type":"string"}`

func stateField(more string) string {
	return `{"name":"state","type":{"type":"enum","name":"State",` + more + `"symbols":["NEW","PAID"]}}`
}

func TestDifferenceThatTheBrokerIgnoresIsNotStored(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	aliased := record("", `{"name":"id","type":"string","aliases":["key"]}`)
	for name, c := range map[string]struct{ stored, declared string }{
		"field-alias":  {orderV1, aliased},
		"lost-alias":   {aliased, orderV1},
		"record-alias": {orderV1, record(`"aliases":["Purchase"],`, idField)},
		"enum-default": {record("", stateField("")), record("", stateField(`"default":"NEW",`))},
		"error":        {orderV1, strings.Replace(orderV1, "record", "error", 1)},
	} {
		f.Put(f.topicPath(name), "")
		f.Post(f.schemaPath(name), avro(c.stored))
		// The provider does not try this upload, since it knows the outcome.
		f.Post(f.schemaPath(name), avro(c.declared))
		f.Expect(f.schemaPath(name), "{version: 0, data: '"+c.stored+"'}")
		f.Managed("Topic", name, "namespace: $NS/shop, schemaInfo: "+avro(c.declared)).WaitFor("Ready=False", "NotStored", "schemaInfo", "aliases")
	}

	t.Log("Beside a change that the broker sees, the alias is stored.")
	both := strings.Replace(aliased, `"fields"`, `"revision":"2","fields"`, 1)
	f.Managed("Topic", "field-alias", "namespace: $NS/shop, schemaInfo: "+avro(both)).WaitReady()
	f.Expect(f.schemaPath("field-alias"), "{version: 1, data: '"+both+"'}")
}

func TestOtherSpellingOfASchemaIsReadyWithoutAWrite(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	price := func(value string) string { return record("", `{"name":"price","type":"double","default":`+value+`}`) }
	tags := func(more string) string {
		return record("", `{"name":"tags","type":{"type":"array",`+more+`"items":"string"}}`)
	}
	for name, c := range map[string]struct{ stored, declared string }{
		"order":            {orderV1, record("", `{"name":"id","type":"string","order":"ascending"}`)},
		"no-aliases":       {orderV1, record(`"aliases":[],"namespace":null,`, idField)},
		"alias-order":      {record(`"aliases":["A","B"],`, idField), record(`"aliases":["B","A"],`, idField)},
		"number":           {price("1.5"), price("15.0e-1")},
		"quoted-number":    {price("1.5"), price(`"1.50"`)},
		"named-array":      {tags(""), tags(`"name":"Tags",`)},
		"stored-comment":   {"/* Licensed to you. */" + orderV1, orderV1},
		"declared-comment": {orderV1, "// Licensed to you.\n" + orderV1},
	} {
		f.Put(f.topicPath(name), "")
		f.Post(f.schemaPath(name), avro(c.stored))
		f.Post(f.schemaPath(name), avro(c.declared))
		f.Expect(f.schemaPath(name), "{version: 0}")
		if ready := f.Managed("Topic", name, "namespace: $NS/shop, schemaInfo: "+avro(c.declared)).Reconcile(1).Condition("Ready"); ready.Status != "True" {
			t.Errorf("%s: %s", name, ready.Message)
		}
	}
	if writes := f.Writes("schemas/" + f.Name); len(writes) > 0 {
		t.Errorf("the provider sent %v", writes)
	}
}

// Without value.schema.type, the broker stores the definition and shows "" in its place.
func TestKeyValueDefinitionThatTheBrokerHidesFollowsEdits(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	for version, definition := range []string{orderV1, orderV2} {
		topic := f.topic(`schemaCompatibilityStrategy: ALWAYS_COMPATIBLE, schemaInfo: {type: KEY_VALUE, schema: '{"key":"","value":` + definition + `}'}`).WaitReady()
		f.Expect(f.schemaPath("orders"), fmt.Sprintf(`{version: %d, data: '{"key":"","value":""}'}`, version))
		f.expectAtRest(topic)
	}
}

func TestUploadThatIsOnlyAcknowledgedIsNotStored(t *testing.T) {
	t.Parallel()
	f, proxy := withNamespace(t), testenv.StartProxy(t, stack.Pulsar)
	f.Put(f.orders, "")
	f.Post(f.schemaPath("orders"), avro(orderV1))
	proxy.Inject(func(r *http.Request) testenv.Fault {
		if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/schema") {
			return nil
		}
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			fmt.Fprint(w, `{"version":{"version":0}}`)
		}
	})
	f.Apply(fmt.Sprintf("{apiVersion: %s, kind: ProviderConfig, metadata: {name: own}, spec: {webServiceURL: %q}}", testenv.APIVersion, proxy.URL))
	f.topic("schemaInfo: "+avro(orderV2), "providerConfigRef: {kind: ProviderConfig, name: own}").WaitFor("Ready=False", "NotStored", "schemaInfo")
}

// loseSchemaLedger gives the topic orders two versions, and deletes the ledger of one behind the broker's back.
func (f fixture) loseSchemaLedger(version int) {
	f.t.Helper()
	f.Put(f.orders, "")
	f.Post(f.schemaPath("orders"), avro(orderV1))
	f.Post(f.schemaPath("orders"), avro(orderV2))
	var stats struct{ SchemaLedgers []struct{ LedgerID int } }
	f.Decode(f.orders+"/internalStats", &stats)
	var ids []int
	for _, ledger := range stats.SchemaLedgers {
		ids = append(ids, ledger.LedgerID)
	}
	slices.Sort(ids)
	bookie.Admin(f.t).Delete(fmt.Sprint("/api/v1/ledger/delete?ledger_id=", ids[version]))
}

func TestLostSchemaLedgerCostsNoOtherVersion(t *testing.T) {
	t.Parallel()
	orderV3 := strings.Replace(orderV2, `"note"`, `"remark"`, 1)
	for name, try := range map[string]func(fixture){
		"observed": func(f fixture) {
			f.topic("", "managementPolicies: [Observe]").WaitReady().WaitField("status.atProvider.schemaInfo", "{version: 1}")
		},
		"latest declared": func(f fixture) { f.topic("schemaInfo: " + avro(orderV2)).WaitReady() },
		"new one declared": func(f fixture) {
			f.topic("schemaInfo: " + avro(orderV3)).Reconcile(1)
			f.Expect(f.schemaPath("orders"), "{version: 1}")
			f.topic("schemaInfo: "+avro(orderV3)).WaitFor("Ready=False", "schemaInfo", "ledger")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := withNamespace(t)
			f.loseSchemaLedger(0)
			try(f)
			f.Expect(f.schemaPath("orders"), "{version: 1, data: '"+orderV2+"'}")
		})
	}
}

func TestLostLedgerOfTheLatestSchemaIsReportedAndHoldsBackNoPolicy(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	f.loseSchemaLedger(1)
	f.topic("messageTTL: 1h, schemaInfo: "+avro(orderV2)).WaitFor("Ready=False", "BrokerError", "schemaInfo")
	f.WaitFor(f.orders+"/messageTTL", "3600")
	if writes := f.Writes("schemas/" + f.Name); len(writes) > 0 || len(f.Requests(testenv.ProviderAgent, f.Name+"/shop/orders/schemas")) > 0 {
		t.Errorf("the provider listed the versions, or sent %v", writes)
	}
}

func TestVersionsAreListedOnlyWhenTheLatestChanges(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("schemaInfo: " + avro(orderV1)).WaitReady()
	f.Post(f.schemaPath("orders"), avro(orderV2))
	topic.Reconcile(3).WaitReady().WaitField("status.atProvider.schemaInfo", "{version: 0}")
	if lists := f.Requests(testenv.ProviderAgent, f.Name+"/shop/orders/schemas"); len(lists) == 0 || len(lists) > 2 {
		t.Errorf("the versions were listed %d times", len(lists))
	}

	t.Log("Another history that ends in the same definition is noticed.")
	topic.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`).WaitFor("Synced=False", "ReconcilePaused")
	f.Delete(f.schemaPath("orders") + "?force=true")
	f.Post(f.schemaPath("orders"), avro(strings.Replace(orderV2, `"note"`, `"remark"`, 1)))
	f.Post(f.schemaPath("orders"), avro(orderV2))
	topic.Patch(`metadata: {annotations: {crossplane.io/paused: null}}`)
	f.WaitFor(f.schemaPath("orders"), "{version: 2, data: '"+orderV1+"'}")
}
