package converge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func retention(fields string, minutes, mebibytes int) edit {
	return edit{fields, "retention", fmt.Sprintf("{retentionTimeInMinutes: %d, retentionSizeInMB: %d}", minutes, mebibytes)}
}

func TestUnitsAreConvertedAndRoundedUp(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		l.follow(t, []edit{
			retention(`retentionTime: "-1", retentionSize: 2Gi`, -1, 2048),
			retention(`retentionTime: -1, retentionSize: 1G`, -1, 954),
			retention(`retentionTime: 30s, retentionSize: 5368709120`, 1, 5120),
			retention(`retentionTime: 1d12h, retentionSize: "-1"`, 2160, -1),
			retention(`retentionTime: 1.5h, retentionSize: 1.5Gi`, 90, 1536),
			retention(`retentionTime: "-1", retentionSize: "-1"`, -1, -1),
			retention(`retentionSize: 1`, -1, 1),
			retention(`retentionTime: 0`, 0, 0),
			{"messageTTL: 1ms", "messageTTL", "1"},
			{"messageTTL: 1w", "messageTTL", "604800"},
		})
	})
}

func TestAbsentZeroAndUnlimitedAreDistinct(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		l.follow(t, []edit{
			{"", "messageTTL", ""},
			{"messageTTL: 0", "messageTTL", "0"},
			{"messageTTL: -1", "messageTTL", "0"},
			{"", "messageTTL", ""},
			{"maxConsumersPerSubscription: -1", "maxConsumersPerSubscription", "0"},
			{"publishRate: {publishThrottlingRateInMsg: 0}", "publishRate", "{publishThrottlingRateInMsg: 0, publishThrottlingRateInByte: -1}"},
			{"publishRate: {publishThrottlingRateInMsg: -1}", "publishRate", "{publishThrottlingRateInMsg: -1}"},
		})
	})
}

func TestReplacedQuotaIsGone(t *testing.T) {
	const hold = "backlogQuotaRetentionPolicy: producer_request_hold, "
	onBothLevels(t, func(t *testing.T, l level) {
		l.follow(t, []edit{
			{hold + "backlogQuotaLimitSize: 1Gi, backlogQuotaType: destination_storage", "backlogQuotaMap", "{destination_storage: {limitSize: 1073741824}, message_age: null}"},
			{hold + "backlogQuotaLimitTime: 1h, backlogQuotaType: message_age", "backlogQuotaMap", "{destination_storage: null, message_age: {limitTime: 3600}}"},
		})
	})
}

func TestRetentionAndQuotaMoveTogetherWithoutARefusal(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		// Both grow, both shrink, and then size and time go opposite ways, twice.
		for _, step := range []struct{ mebibytes, minutes int }{{10, 10}, {100, 100}, {20, 20}, {200, 5}, {5, 200}} {
			l.apply(f, fmt.Sprintf(`retentionSize: %dMi, retentionTime: %dm, backlogQuotaLimitSize: %dMi, backlogQuotaLimitTime: %dm,
				backlogQuotaRetentionPolicy: producer_exception`, step.mebibytes, step.minutes, step.mebibytes-1, step.minutes-1)).WaitReady()
			f.expectStored(base, stored{
				"retention":       retention("", step.minutes, step.mebibytes).want,
				"backlogQuotaMap": fmt.Sprintf("{destination_storage: {limitSize: %d}, message_age: {limitTime: %d}}", (step.mebibytes-1)<<20, (step.minutes-1)*60),
			})
		}
		for _, write := range f.Writes(f.Name) {
			if write.Status >= 400 {
				t.Errorf("the broker refused %v", write)
			}
		}
	})
}

func TestValueTooLargeForTheBrokerIsReportedAndStallsNoOne(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	bad := f.topic("messageTTL: 9999w")
	bad.WaitFor("Ready=False", "InvalidSpec", "messageTTL")
	f.Managed("Topic", "huge", "namespace: $NS/shop, retentionSize: 99999999999999999999Ti").WaitFor("Ready=False", "InvalidSpec", "retentionSize")
	f.Managed("Topic", "good", "namespace: $NS/shop").WaitReady()

	bad.Edit("messageTTL: 1w").WaitReady()
	f.Expect(f.orders+"/messageTTL", "604800")
}

func TestRefusedPolicyIsNamedAndHoldsBackNoOther(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	topic := f.topic("maxMessageSize: 1Gi, messageTTL: 1h, maxProducers: 3, properties: {team: shop}")
	topic.WaitFor("Ready=False", "Refused", "maxMessageSize")
	f.expectStored(f.orders, stored{"maxMessageSize": "", "messageTTL": "3600", "maxProducers": "3", "properties": "{team: shop}"})

	topic.Edit("maxMessageSize: 1Mi").WaitReady()
	f.Expect(f.orders+"/maxMessageSize", "1048576")
}

func TestRetentionBelowAnInheritedQuotaWaitsForTheNamespace(t *testing.T) {
	t.Parallel()
	f := withNamespace(t)
	namespace := f.namespace("backlogQuotaLimitSize: 2Gi, backlogQuotaRetentionPolicy: producer_exception").WaitReady()
	topic := f.topic("retentionSize: 1Gi")
	topic.WaitFor("Ready=False", "retentionSize", "uota")

	namespace.Edit("backlogQuotaLimitSize: 512Mi")
	topic.WaitReady()
	f.Expect(f.orders+"/retention", "{retentionSizeInMB: 1024}")
}

func TestPropertiesAreOwnedKeyByKey(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		l.apply(f, "properties: {team: shop, tier: gold}").WaitReady()
		f.Put(base+"/properties", `{"pager": "by hand"}`)

		l.apply(f, "properties: {team: search}").WaitReady()
		f.Expect(base+"/properties", "{team: search, tier: null, pager: by hand}")
		l.apply(f, "").WaitReady()
		f.Expect(base+"/properties", "{team: null, pager: by hand}")
	})
}

func TestOffloadCredentialsFollowTheirSecret(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		o := l.apply(f, `offloadPolicies: {managedLedgerOffloadDriver: aws-s3, s3ManagedLedgerOffloadBucket: cold,
			s3AccessKeyIdSecretRef: {name: s3, key: id}, s3SecretAccessKeySecretRef: {name: s3, key: secret}}`)
		o.WaitFor("Ready=False", "SecretMissing", "s3")

		for range 2 {
			id, secret := testenv.Secret(testenv.UniqueName()), testenv.Secret(testenv.UniqueName())
			f.Secret("s3", map[string]string{"id": id, "secret": secret})
			f.WaitFor(base+"/offloadPolicies", "{s3ManagedLedgerOffloadCredentialId: "+id+", s3ManagedLedgerOffloadCredentialSecret: "+secret+"}")
			o.WaitReady()
		}
		stack.Provider.ExpectRotation(o, "offloadPolicies")

		stored := f.Get(base + "/offloadPolicies")
		f.Post(base+"/offloadPolicies", strings.Replace(stored, `CredentialSecret":"`, `CredentialSecret":"by-hand-`, 1))
		o.WaitEvent(driftEvent, "offloadPolicies")
		f.Expect(base+"/offloadPolicies", stored)
		f.expectAtRest(o.WaitReady())
	})
}

func TestOffloadPoliciesAndThresholdsKeepEachOther(t *testing.T) {
	t.Parallel()
	const store = "offloadPolicies: {managedLedgerOffloadDriver: aws-s3, s3ManagedLedgerOffloadBucket: "
	namespaceLevel.follow(t, []edit{
		{"offloadThresholdSize: 1Ki", "offloadThreshold", "1024"},
		{"offloadThresholdSize: 1Ki, " + store + "a}", "offloadPolicies", "{s3ManagedLedgerOffloadBucket: a, managedLedgerOffloadThresholdInBytes: 1024}"},
		{"offloadThresholdSize: 2Ki, " + store + "b}", "offloadPolicies", "{s3ManagedLedgerOffloadBucket: b, managedLedgerOffloadThresholdInBytes: 2048}"},
		{"offloadThresholdSize: 2Ki", "offloadPolicies", "{s3ManagedLedgerOffloadBucket: null, managedLedgerOffloadThresholdInBytes: 2048}"},
	})
}

func TestLongestDelayIsStoredOrReportedAsDropped(t *testing.T) {
	onBothLevels(t, func(t *testing.T, l level) {
		f, base := l.prepare(t)
		o := l.apply(f, "delayedDelivery: {maxDeliveryDelayInMillis: 5000}")
		if testenv.PulsarAtLeast(4) {
			o.WaitReady()
			f.Expect(base+"/delayedDelivery", "{active: true, tickTime: 1000, maxDeliveryDelayInMillis: 5000}")
		} else {
			o.WaitFor("Ready=False", "NotStored", "delayedDelivery")
			o.Reconcile(4) // It tries a few times before it gives up.
		}
		f.expectAtRest(o)
	})
}
