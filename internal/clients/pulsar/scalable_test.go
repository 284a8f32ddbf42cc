package pulsar

import "testing"

func TestAnyFirstSegmentTellsAMigratedTopicFromANewOne(t *testing.T) {
	for count := int64(1); count <= 1024; count++ {
		for i := range count {
			var s segment
			s.HashRange.Start, s.HashRange.End = i*(65536/count), (i+1)*(65536/count)-1
			if i == count-1 {
				s.HashRange.End = 65535
			}
			if s.ID = i; s.fromMigration() {
				t.Fatalf("segment %d of a new topic with %d passes for a migrated one", i, count)
			}
			if s.ID = count + i; !s.fromMigration() {
				t.Fatalf("segment %d of a topic migrated from %d partitions passes for a new one", s.ID, count)
			}
		}
	}
}
