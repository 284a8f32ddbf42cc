package function

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/document"
	"github.com/provider-pulsar/provider-pulsar/internal/guard"
)

// Delete lets the worker drop the subscriptions only if the spec says so.
func (e *external) Delete(ctx context.Context) error {
	if e.consumes() {
		if err := e.settleCleanup(ctx); err != nil {
			return err
		}
	}
	if err := e.Session.Delete(ctx, e.path(e.Name)); err != nil {
		return err
	}
	return e.Session.Confirm(ctx, e.path(e.Name), func(body []byte) bool { return len(body) == 0 })
}

// settleCleanup makes the worker hold the declared cleanupSubscription, or false.
func (e *external) settleCleanup(ctx context.Context) error {
	found, err := e.read(ctx)
	if err != nil {
		return err
	}
	cleanup := e.settings.True(cleanupSubscription)
	if found.True(cleanupSubscription) != cleanup {
		next := maps.Clone(found)
		next.Set(document.JSON(cleanup), cleanupSubscription)
		// The worker forgets which built-in function it runs. Any other code is left alone: allow may not have admitted it.
		if jar := e.settings.Text("jar"); isBuiltin(jar) {
			next.Set(document.JSON(jar), "jar")
		}
		if err = e.Write(ctx, next); err == nil {
			err = e.Confirm(ctx, func(now document.Object) bool { return now.True(cleanupSubscription) == cleanup })
		}
		if err != nil {
			return guard.Blocked(fmt.Errorf("the worker holds cleanupSubscription: %t and cannot be updated: %w", !cleanup, err),
				fmt.Sprintf("Mend that, or declare cleanupSubscription: %t; true deletes the subscriptions with their backlog", !cleanup))
		}
	} else if cleanup {
		return nil
	}
	return e.stop(ctx)
}

// stop stops the instances and waits for that. A worker cleans up by its own copy of the config, which
// may lag behind an update; but once it has stopped them, it has seen every update before the stop.
func (e *external) stop(ctx context.Context) error {
	_, err := e.Session.Do(ctx, pulsar.Call{Method: http.MethodPost, Path: e.path(e.Name) + "/stop"})
	if err != nil && pulsar.Status(err) != http.StatusBadRequest { // 400 says that they were told to stop before.
		return err
	}
	// A stop also clears the error of an instance that had failed.
	s, err := e.awaitStatus(ctx, func(s status) bool { return s.NumRunning == 0 && s.failure() == "" })
	if err == nil && s.NumRunning > 0 {
		return guard.Blocked(errors.New("the instances have not stopped yet"), "Check that the functions worker is well")
	}
	return err
}
