package v1alpha1

// ProducerConfig says how a source or function produces. Removing a field un-sets it.
type ProducerConfig struct {
	// How many messages may await the broker's receipt. The default is the Java client's.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxPendingMessages *int32 `json:"maxPendingMessages,omitempty"`
	// How many messages may await the broker's receipt, over all partitions.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxPendingMessagesAcrossPartitions *int32 `json:"maxPendingMessagesAcrossPartitions,omitempty"`
	// Whether each thread has its own producers. The default is false.
	// +optional
	UseThreadLocalProducers *bool `json:"useThreadLocalProducers,omitempty"`
	// How batches are formed. KEY_BASED suits Key_Shared subscriptions. The default is DEFAULT.
	// +kubebuilder:validation:Enum=DEFAULT;KEY_BASED
	// +optional
	BatchBuilder string `json:"batchBuilder,omitempty"`
	// How messages are compressed. The default is LZ4.
	// +kubebuilder:validation:Enum=NONE;LZ4;ZLIB;ZSTD;SNAPPY
	// +optional
	CompressionType string `json:"compressionType,omitempty"`
	// How messages are encrypted.
	// +optional
	CryptoConfig *CryptoConfig `json:"cryptoConfig,omitempty"`
	// When batches are sent.
	// +optional
	BatchingConfig *BatchingConfig `json:"batchingConfig,omitempty"`
}

// BatchingConfig says when a producer sends a batch.
type BatchingConfig struct {
	// Whether messages are batched.
	Enabled bool `json:"enabled"`
	// The longest wait for a batch to fill, in milliseconds. The default is 10.
	// +kubebuilder:validation:Minimum=1
	// +optional
	BatchingMaxPublishDelayMs *int32 `json:"batchingMaxPublishDelayMs,omitempty"`
	// After how many such waits the producer moves to the next partition. The default is the Java client's.
	// +kubebuilder:validation:Minimum=1
	// +optional
	RoundRobinRouterBatchingPartitionSwitchFrequency *int32 `json:"roundRobinRouterBatchingPartitionSwitchFrequency,omitempty"`
	// The most messages in a batch. The default is the Java client's.
	// +kubebuilder:validation:Minimum=1
	// +optional
	BatchingMaxMessages *int32 `json:"batchingMaxMessages,omitempty"`
	// The most bytes in a batch. The default is the Java client's.
	// +kubebuilder:validation:Minimum=1
	// +optional
	BatchingMaxBytes *int32 `json:"batchingMaxBytes,omitempty"`
	// How batches are formed. The default is DEFAULT.
	// +kubebuilder:validation:Enum=DEFAULT;KEY_BASED
	// +optional
	BatchBuilder string `json:"batchBuilder,omitempty"`
}
