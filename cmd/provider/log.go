package main

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
)

// setUpLog returns the provider's log, and has the Kubernetes libraries log only their errors unless debug is set.
// It does not use controller-runtime's logger, which drops lines in a burst, as an audit trail must not.
func setUpLog(debug bool) *slog.Logger {
	libraries := logr.FromSlogHandler(jsonLog(slog.LevelError, debug))
	ctrl.SetLogger(libraries)
	klog.SetLogger(libraries)
	return slog.New(jsonLog(slog.LevelInfo, debug))
}

// jsonLog writes lines with the keys of other providers' logs. What is below a level counts as debug output.
func jsonLog(level slog.Level, debug bool) slog.Handler {
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		switch a.Key {
		case slog.TimeKey:
			a.Key = "ts"
		case "err":
			a.Key = "error"
		case slog.LevelKey:
			a.Value = slog.StringValue(levelName(a.Value, level))
		}
		return a
	}}
	if debug {
		options.Level = slog.Level(-1) // It is logr's V(1). The libraries trace their own workings below that.
	}
	return slog.NewJSONHandler(os.Stderr, options)
}

func levelName(v slog.Value, debugBelow slog.Level) string {
	if level, ok := v.Any().(slog.Level); ok && level < debugBelow {
		return "debug"
	}
	return strings.ToLower(v.String())
}

// apiWarnings logs each of the API server's warnings once.
type apiWarnings struct {
	log  *slog.Logger
	seen sync.Map
}

// HandleWarningHeaderWithContext drops the warning about the names of finalizers, which are Crossplane's and cannot change.
func (w *apiWarnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, message string) {
	if strings.Contains(message, "prefer a domain-qualified finalizer name") {
		return
	}
	if _, seen := w.seen.LoadOrStore(message, true); !seen {
		w.log.Warn("APIServerWarning", "message", message)
	}
}
