package cli

import "testing"

func TestExportIncludesTheDeadLetterTopicOfAPartition(t *testing.T) {
	t.Parallel()
	tenant, admin := newTenant(t)
	topic := "persistent/" + tenant + "/shop/t"
	admin.Put(topic+"/partitions", "2")
	admin.Put(topic+"-partition-1-sub-DLQ", "")
	admin.Post(topic+"-partition-1-sub-DLQ/permissions/app", `["consume"]`)

	name := "persistent://" + tenant + "/shop/t-partition-1-sub-DLQ\n"
	run(t, "", "export", tenant+"/shop").exits(0).prints("name: "+name, "topic: "+name).neverPrints("left out", "t-partition-0")
}
