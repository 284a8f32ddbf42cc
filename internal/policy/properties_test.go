package policy

import (
	"fmt"
	"strings"
	"testing"
)

func TestPropertiesThatCouldNotBeStoredOrRemovedAreRefused(t *testing.T) {
	many := func(n int) map[string]string {
		properties := map[string]string{}
		for i := range n {
			properties[fmt.Sprint(i)] = strings.Repeat("x", 16000)
		}
		return properties
	}
	for _, properties := range []map[string]string{{"..": ""}, {"../../other/ns/retention": ""}, {"a/./b": ""}, many(17)} {
		if CheckProperties(properties) == nil {
			t.Errorf("%.30v is accepted", properties)
		}
	}
	for _, properties := range []map[string]string{{"example.com/a..b": ""}, many(16)} {
		if err := CheckProperties(properties); err != nil {
			t.Error(err)
		}
	}
}

func TestFreeFormOffloadSettingsAreDescribedWithoutTheirValues(t *testing.T) {
	extras := func(value string) Value { return Value(`{"` + offloadExtras + `":{"password":"` + value + `"}}`) }
	found, wanted := Change{Row: Namespace.Row(OffloadRow), Found: extras("hunter2"), Wanted: extras("hunter3")}.Describe()
	if found == wanted || strings.Contains(found+wanted, "hunter") {
		t.Errorf("found %s, wanted %s", found, wanted)
	}
}
