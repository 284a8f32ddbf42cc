package convert

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	api "github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// Component holds the fields of sinks, sources and functions that have another form in the operator. They shadow the
// fields of the same names in the provider's parameters.
type Component struct {
	Managed
	Tenant               string                     `json:"tenant"`
	Namespace            string                     `json:"namespace"`
	CustomRuntimeOptions map[string]json.RawMessage `json:"customRuntimeOptions"`
	Resources            *struct {
		CPU  api.Literal `json:"cpu"`
		RAM  int64       `json:"ram"`
		Disk int64       `json:"disk"`
	} `json:"resources"`
}

type code struct {
	URL api.CodeURL `json:"url"`
}

func (s *source) sink() {
	spec := read[struct {
		Component
		api.SinkParameters
		Archive               code              `json:"archive"`
		SinkType              api.CodeURL       `json:"sinkType"`
		TopicToSerdeClassName map[string]string `json:"topicToSerdeClassName"`
		TopicToSchemaType     map[string]string `json:"topicToSchemaType"`
	}](s)
	p := spec.SinkParameters
	s.component(spec.Component, &p.Component, &p.ComponentConfig)
	if p.Archive = spec.Archive.URL; spec.SinkType != "" {
		builtin := "builtin://" + spec.SinkType
		if p.Archive = cmp.Or(p.Archive, builtin); p.Archive != builtin {
			s.warn("sinkType", "left out, since archive names the connector")
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(p.InputSpecs)) {
		if input := p.InputSpecs[topic]; input.SchemaProperties != nil {
			s.warn("inputSpecs["+topic+"].schemaProperties", "left out, since the worker drops those of a sink")
			input.SchemaProperties = nil
			p.InputSpecs[topic] = input
		}
	}
	inputs := serdeInputs(spec.TopicToSerdeClassName)
	for topic, schemaType := range spec.TopicToSchemaType {
		inputs[topic] = api.ConsumerConfig{SchemaType: schemaType}
	}
	s.inputs(&p.InputConfig, inputs)
	omitZero(&p.MaxMessageRetries)
	omitZero(&p.NegativeAckRedeliveryDelayMs)
	s.emitManaged(&api.Sink{Spec: api.SinkSpec{ForProvider: p}}, spec.Managed)
}

func (s *source) source() {
	spec := read[struct {
		Component
		api.SourceParameters
		Archive      code   `json:"archive"`
		BatchBuilder string `json:"batchBuilder"`
	}](s)
	p := spec.SourceParameters
	s.component(spec.Component, &p.Component, &p.ComponentConfig)
	p.Archive, p.TopicName, p.ProducerConfig = spec.Archive.URL, fullTopic(p.TopicName), producer(p.ProducerConfig, spec.BatchBuilder)
	s.emitManaged(&api.Source{Spec: api.SourceSpec{ForProvider: p}}, spec.Managed)
}

func (s *source) function() {
	spec := read[struct {
		Component
		api.FunctionParameters
		Jar                code              `json:"jar"`
		Py                 code              `json:"py"`
		Go                 code              `json:"go"`
		BatchBuilder       string            `json:"batchBuilder"`
		CustomSerdeInputs  map[string]string `json:"customSerdeInputs"`
		CustomSchemaInputs map[string]string `json:"customSchemaInputs"`
	}](s)
	p := spec.FunctionParameters
	s.component(spec.Component, &p.Component, &p.ComponentConfig)
	p.Jar, p.Py, p.Go = spec.Jar.URL, spec.Py.URL, spec.Go.URL
	p.Output, p.ProducerConfig = fullTopic(p.Output), producer(p.ProducerConfig, spec.BatchBuilder)
	if p.WindowConfig != nil {
		p.WindowConfig.LateDataTopic = fullTopic(p.WindowConfig.LateDataTopic)
	}
	inputs := serdeInputs(spec.CustomSerdeInputs)
	for topic, text := range spec.CustomSchemaInputs {
		var input api.ConsumerConfig
		if json.Unmarshal([]byte(text), &input) != nil {
			s.fail("customSchemaInputs", `each value must be JSON text, such as {"schemaType": "avro"}`)
		}
		inputs[topic] = input
	}
	s.inputs(&p.InputConfig, inputs)
	s.emitManaged(&api.Function{Spec: api.FunctionSpec{ForProvider: p}}, spec.Managed)
}

func (s *source) component(spec Component, p *api.Component, config *api.ComponentConfig) {
	if spec.Tenant == "" || spec.Namespace == "" || p.Name == "" {
		s.fail("name", "needs tenant, namespace and name")
	}
	p.Name = spec.Tenant + "/" + spec.Namespace + "/" + p.Name
	config.LogTopic = fullTopic(config.LogTopic)
	if spec.CustomRuntimeOptions != nil {
		options, _ := json.Marshal(spec.CustomRuntimeOptions) // It was decoded from JSON.
		config.CustomRuntimeOptions = string(options)
	}
	omitZero(&config.Parallelism)
	if r := spec.Resources; r != nil {
		config.Resources = &api.Resources{}
		if cores, err := strconv.ParseFloat(r.CPU.Text, 64); err == nil && cores > 0 && !math.IsInf(cores, 0) {
			config.Resources.CPU = &api.Cores{Literal: api.Literal{Text: strconv.FormatFloat(cores, 'f', -1, 64), Bare: true}}
		} else {
			s.fail("resources.cpu", `%q must be a number of cores, such as "0.5"`, r.CPU.Text)
		}
		if r.RAM > 0 {
			config.Resources.RAM = policy.FormatSize(r.RAM, policy.Bytes)
		}
		if r.Disk > 0 {
			config.Resources.Disk = policy.FormatSize(r.Disk, policy.Bytes)
		}
	}
}

func serdeInputs(classes map[string]string) map[string]api.ConsumerConfig {
	inputs := map[string]api.ConsumerConfig{}
	for topic, class := range classes {
		inputs[topic] = api.ConsumerConfig{SerdeClassName: class}
	}
	return inputs
}

// inputs completes the topics' names, and adds the inputs from the operator's older fields. As in the worker, inputSpecs wins.
func (s *source) inputs(p *api.InputConfig, older map[string]api.ConsumerConfig) {
	maps.Copy(older, p.InputSpecs)
	p.InputSpecs = map[string]api.ConsumerConfig{}
	for topic, input := range older {
		omitZero(&input.ReceiverQueueSize)
		p.InputSpecs[fullTopic(topic)] = input
	}
	for i, topic := range p.Inputs {
		p.Inputs[i] = fullTopic(topic)
	}
	p.Inputs, p.TopicsPattern, p.DeadLetterTopic = distinct(p.Inputs), fullTopic(p.TopicsPattern), fullTopic(p.DeadLetterTopic)
	if p.AutoAck == nil {
		s.warn("autoAck", "the operator sent false where it is omitted; kept")
		p.AutoAck = new(false)
	}
}

func producer(p *api.ProducerConfig, batchBuilder string) *api.ProducerConfig {
	if p == nil && batchBuilder == "" {
		return nil
	}
	p = cmp.Or(p, &api.ProducerConfig{})
	p.BatchBuilder = cmp.Or(batchBuilder, p.BatchBuilder)
	omitZero(&p.MaxPendingMessages)
	omitZero(&p.MaxPendingMessagesAcrossPartitions)
	return p
}

// omitZero is for numbers where the operator takes 0 for "not set".
func omitZero[T int32 | int64](at **T) {
	if *at != nil && **at == 0 {
		*at = nil
	}
}
