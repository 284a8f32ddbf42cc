package connectors_test

import (
	"path/filepath"
	"testing"

	"github.com/provider-pulsar/provider-pulsar/internal/testenv"
)

func TestWindowSlidesByItsLengthUnlessToldOtherwise(t *testing.T) {
	s := newScene(t)
	function := s.apply("Function", "className: connector.Plugins$Window, windowConfig: {windowLengthCount: 3, slidingIntervalCount: 1}").WaitReady()
	s.expect("Function", "{windowConfig: {windowLengthCount: 3, slidingIntervalCount: 1}}")
	function.Edit("windowConfig: {windowLengthCount: 5, slidingIntervalCount: null}").WaitReady()
	s.expect("Function", "{windowConfig: {windowLengthCount: 5, slidingIntervalCount: 5}}")
	function.Edit("windowConfig: {windowLengthCount: null, windowLengthDurationMs: 1000}").WaitReady()
	const byTime = "{windowConfig: {windowLengthCount: null, slidingIntervalCount: null, windowLengthDurationMs: 1000, slidingIntervalDurationMs: 1000}}"
	s.expect("Function", byTime)
	s.expectQuiet(function.Edit("windowConfig: null").WaitReady())
	s.expect("Function", byTime)
}

func TestTransformFunctionOutlastsAnUpdate(t *testing.T) {
	s := newScene(t)
	file := filepath.Join(t.TempDir(), "out")
	upload(t, s.Name+"/shop/code/v1")
	s.admin.Put("persistent/"+s.Name+"/shop/in", "")
	sink := s.apply("Sink", `transformFunction: function://$NS/shop/code@v1, transformFunctionClassName: connector.Plugins$Transform,
		sourceSubscriptionPosition: Earliest`).WaitReady()
	s.expectQuiet(sink.Edit("configs: {file: " + file + "}").WaitReady())
	s.admin.Publish(s.Name+"/shop/in", 1)
	waitLines(t, file, "M0")
}

func TestDecryptionGoesWithItsLastField(t *testing.T) {
	s := newScene(t)
	const reader = `inputSpecs: {"persistent://$NS/shop/in": {cryptoConfig: {cryptoKeyReaderClassName: connector.Plugins$NoKeys, `
	all := reader + "consumerCryptoFailureAction: DISCARD, cryptoKeyReaderConfig: {key: " + testenv.Secret("reader-key") + "}}}}"
	sink := s.apply("Sink", all).WaitReady()
	s.expect("Sink", "{"+all+"}")
	if workerMerges {
		s.apply("Sink", reader+"}}}").WaitFor("Ready=False", "NotStored", "consumerCryptoFailureAction")
		return
	}
	s.expectQuiet(s.apply("Sink", reader+"}}}").WaitReady())
	s.expect("Sink", "{"+reader+"consumerCryptoFailureAction: FAIL, cryptoKeyReaderConfig: {key: null}}}}}")
	s.apply("Sink", "").WaitReady()
	s.expect("Sink", `{inputSpecs: {"persistent://$NS/shop/in": {cryptoConfig: null}}}`)
	s.expectQuiet(sink)
}

func TestBatchSourceTakesANewTriggerConfig(t *testing.T) {
	s := newScene(t)
	source := s.apply("Source", `className: connector.Plugins$IdleBatch,
		batchSourceConfig: {discoveryTriggererClassName: connector.Plugins$Never, discoveryTriggererConfig: {a: 1}}`).WaitReady()
	s.expectQuiet(source.Edit("batchSourceConfig: {discoveryTriggererConfig: {a: null, b: 2}}").WaitReady())
	s.expect("Source", "{className: connector.Plugins$IdleBatch, batchSourceConfig: {discoveryTriggererConfig: {a: null, b: 2}}}")
}
