package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// InputRefs are the references of the kinds that consume: sinks and functions.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.deadLetterTopic) && has(self.deadLetterTopicRef))",message="give only one of deadLetterTopic and deadLetterTopicRef"
// +kubebuilder:validation:XValidation:rule="has(self.maxMessageRetries) || !(has(self.deadLetterTopic) || has(self.deadLetterTopicRef))",message="a dead-letter topic needs maxMessageRetries"
type InputRefs struct {
	// Topic resources to consume, in addition to inputs. The topics that they refer to cannot change, but a resource may be renamed.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	InputRefs []xpv2.NamespacedReference `json:"inputRefs,omitempty"`
	// Refers to a Topic resource, in place of deadLetterTopic.
	// +optional
	DeadLetterTopicRef *xpv2.NamespacedReference `json:"deadLetterTopicRef,omitempty"`
}

// InputConfig holds the settings of the kinds that consume.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.retainKeyOrdering) && self.retainKeyOrdering && has(self.retainOrdering) && self.retainOrdering)",message="only one of retainOrdering and retainKeyOrdering can be true"
// +kubebuilder:validation:XValidation:rule="!(has(self.retainKeyOrdering) && self.retainKeyOrdering && has(self.processingGuarantees) && self.processingGuarantees == 'EFFECTIVELY_ONCE')",message="retainKeyOrdering cannot be true with EFFECTIVELY_ONCE"
// +kubebuilder:validation:XValidation:rule="!has(self.inputSpecs) || !has(oldSelf.inputSpecs) || [self, oldSelf].exists(s, has(s.inputs) || has(s.inputRefs) || has(s.topicsPattern)) || (self.inputSpecs.size() == oldSelf.inputSpecs.size() && self.inputSpecs.all(k, k in oldSelf.inputSpecs))",message="the keys of inputSpecs are the inputs, which are immutable"
type InputConfig struct {
	// The topics to consume. Immutable.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:XValidation:rule="size(self) == size(oldSelf) && self.all(t, t in oldSelf || 'persistent://' + t in oldSelf || t.startsWith('persistent://') && t.substring(13) in oldSelf)",message="inputs is immutable"
	// +listType=set
	// +optional
	Inputs []TopicName `json:"inputs,omitempty"`
	// Consumes the topics of one namespace that match a regular expression, such as acme/shop/orders-.*. Immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf || self == 'persistent://' + oldSelf || oldSelf == 'persistent://' + self",message="topicsPattern is immutable"
	// +optional
	TopicsPattern TopicName `json:"topicsPattern,omitempty"`
	// How to consume each topic or pattern, by its full name. A key is an input too, and the set of inputs is immutable.
	// +kubebuilder:validation:MaxProperties=100
	// +optional
	InputSpecs map[string]ConsumerConfig `json:"inputSpecs,omitempty"`
	// Whether messages are processed in order, on a Failover subscription. The default is false, but
	// EFFECTIVELY_ONCE always keeps order. Immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="retainOrdering is immutable"
	// +optional
	RetainOrdering *bool `json:"retainOrdering,omitempty"`
	// Whether the messages of each key are processed in order, on a Key_Shared subscription. The default is false. Immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="retainKeyOrdering is immutable"
	// +optional
	RetainKeyOrdering *bool `json:"retainKeyOrdering,omitempty"`
	// Whether the worker acknowledges messages for the code. The default is true. Immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="autoAck is immutable"
	// +optional
	AutoAck *bool `json:"autoAck,omitempty"`
	// Milliseconds after which an unacknowledged message is delivered again. The default is never. Removing the
	// field restores that on a sink, and leaves a function as it is.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TimeoutMs *int64 `json:"timeoutMs,omitempty"`
	// How often a failed message is retried before it goes to the dead-letter topic. The default is for ever.
	// Immutable on a sink. Removing the field restores the default on a function that has no dead-letter topic.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxMessageRetries *int32 `json:"maxMessageRetries,omitempty"`
	// The topic for messages that ran out of retries. Immutable on a sink. Removing the field leaves it as it is.
	// +optional
	DeadLetterTopic TopicName `json:"deadLetterTopic,omitempty"`
	// Whether deleting the resource also deletes its subscriptions, with their backlog. Unless this field says true
	// they are kept, whatever the worker holds. Removing the field sets false.
	// +optional
	CleanupSubscription *bool `json:"cleanupSubscription,omitempty"`
}

// ConsumerConfig says how one input is consumed. Removing a field un-sets it.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.schemaType) && has(self.serdeClassName))",message="give only one of schemaType and serdeClassName"
type ConsumerConfig struct {
	// Whether the key is a pattern. The default is false. Immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="regexPattern is immutable"
	// +optional
	RegexPattern *bool `json:"regexPattern,omitempty"`
	// A schema type such as json, or the class of a schema. The default follows from the code's input type.
	// +optional
	SchemaType string `json:"schemaType,omitempty"`
	// The class that decodes messages.
	// +optional
	SerdeClassName string `json:"serdeClassName,omitempty"`
	// Properties of the schema. Only functions have them.
	// +optional
	SchemaProperties map[string]string `json:"schemaProperties,omitempty"`
	// Settings of the Java consumer, other than its topics, subscription name and dead-letter policy.
	// +optional
	ConsumerProperties map[string]string `json:"consumerProperties,omitempty"`
	// How many messages the consumer fetches ahead. The default is 1000.
	// +kubebuilder:validation:Minimum=0
	// +optional
	ReceiverQueueSize *int32 `json:"receiverQueueSize,omitempty"`
	// Whether messages use pooled buffers. The default is false.
	// +optional
	PoolMessages *bool `json:"poolMessages,omitempty"`
	// How messages are decrypted.
	// +optional
	CryptoConfig *CryptoConfig `json:"cryptoConfig,omitempty"`
	// The processor that unpacks messages in a format other than Pulsar's.
	// +optional
	MessagePayloadProcessorConfig *PayloadProcessorConfig `json:"messagePayloadProcessorConfig,omitempty"`
}

// PayloadProcessorConfig names a MessagePayloadProcessor.
type PayloadProcessorConfig struct {
	// Its class.
	ClassName string `json:"className"`
	// The settings that are passed to its constructor.
	// +optional
	Config map[string]extv1.JSON `json:"config,omitempty"`
}

// CryptoConfig sets up end-to-end encryption.
type CryptoConfig struct {
	// The class of the CryptoKeyReader.
	CryptoKeyReaderClassName string `json:"cryptoKeyReaderClassName"`
	// The settings that are passed to the reader's constructor.
	// +optional
	CryptoKeyReaderConfig map[string]extv1.JSON `json:"cryptoKeyReaderConfig,omitempty"`
	// The names of the keys that a producer encrypts with.
	// +optional
	EncryptionKeys []string `json:"encryptionKeys,omitempty"`
	// What a producer does when it cannot encrypt. The default is FAIL.
	// +kubebuilder:validation:Enum=FAIL;SEND
	// +optional
	ProducerCryptoFailureAction string `json:"producerCryptoFailureAction,omitempty"`
	// What a consumer does when it cannot decrypt. The default is FAIL.
	// +kubebuilder:validation:Enum=FAIL;DISCARD;CONSUME
	// +optional
	ConsumerCryptoFailureAction string `json:"consumerCryptoFailureAction,omitempty"`
}
