package main

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
)

func TestAnUnknownWarningOfTheAPIServerIsLoggedOnce(t *testing.T) {
	var log bytes.Buffer
	w := &apiWarnings{log: slog.New(slog.NewTextHandler(&log, nil))}
	for _, message := range []string{"v1 is deprecated", "unknown field", "v1 is deprecated"} {
		w.HandleWarningHeaderWithContext(t.Context(), 299, "-", message)
	}
	if text := log.String(); strings.Count(text, "v1 is deprecated") != 1 || strings.Count(text, "unknown field") != 1 {
		t.Errorf("the log has %q", text)
	}
}
