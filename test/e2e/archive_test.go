//go:build e2e

package e2e

import (
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

const bucket = "bucket: archive, region: eu-west-1, credentialsSecretName: s3"

func (p *platform) archiveGetsItsSettings(t *testing.T) {
	team := p.newTeamWithSpace(t)
	key := testenv.Secret(testenv.UniqueName())
	secret := team.Secret("s3", map[string]string{"accessKeyId": "AKIAEXAMPLE", "secretAccessKey": key})
	claim := team.example("eventstreamclaim").Patch("spec: {deletionGuard: None}").WaitReady()
	team.app("payments-pulsar", "billing").send(`{"id": "early", "cents": 5}`)

	archive := team.example("topicarchive").WaitReady()
	archive.WaitField("status.topic", "persistent://acme/$NS/payments")
	sink := "/admin/v3/sinks/" + team.space + "/archive-payments"
	team.admin.Expect(sink, `{archive: "builtin://aws-s3", inputs: ["persistent://`+team.space+`/payments"], parallelism: 1,
		processingGuarantees: EFFECTIVELY_ONCE, sourceSubscriptionName: archive-payments, sourceSubscriptionPosition: Earliest,
		configs: {accessKeyId: AKIAEXAMPLE, secretAccessKey: `+key+`, bucketName: acme-payments, awsregion: eu-west-1,
			s3ObjectRolloverMinutes: 250, topicSchemaRequired: true}}`)
	// The message from before the archive existed is archived too.
	team.admin.WaitFor(sink+"/status", "{instances: [{status: {numWrittenToSink: 1}}]}")

	archive.Delete()
	team.admin.WaitFor("/admin/v3/sinks/"+team.space, "[]")
	team.admin.WaitFor(team.topic("payments")+"/subscriptions", "[ledger]")
	for _, o := range []*testenv.Object{secret, claim, team.Object(platformAPI, "TeamSpace", "default")} {
		o.Delete()
	}
	team.waitNothingLeft()
}

func (p *platform) archiveSaysWhy(t *testing.T) {
	team := p.newTeam(t)
	schema := func(fieldType string) string {
		return `schema: {type: JSON, definition: '{"type": "record", "name": "R", "fields": [{"name": "f", "type": ` + fieldType + `}]}'}`
	}
	waitProblem(t, team.stream("TopicArchive", "missing", "eventStream: missing, "+bucket), "missing does not exist")
	for name, c := range map[string]struct{ spec, want string }{
		"bare":        {"", "needs a schema of type JSON"},
		"nested":      {schema(`["null", {"type": "array", "items": "int"}]`), "has nested fields, which the connector cannot write: f"},
		"partitioned": {"partitions: 2, " + schema(`"int"`), "reads exactly one topic"},
		"homeless":    {schema(`["null", {"type": "int", "logicalType": "date"}]`), "is not ready"},
	} {
		team.stream("EventStream", name, c.spec)
		archive := team.stream("TopicArchive", name, "eventStream: "+name+", "+bucket)
		waitProblem(t, archive, c.want)
	}
	if sinks := team.parts("Sink"); len(sinks) > 0 {
		t.Errorf("got %v, want no Sink", sinks)
	}
}
