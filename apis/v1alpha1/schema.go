package v1alpha1

// SchemaInfo is a schema.
//
// +kubebuilder:validation:XValidation:rule="(self.type in ['AVRO', 'JSON', 'PROTOBUF', 'PROTOBUF_NATIVE', 'KEY_VALUE']) == (has(self.schema) && size(self.schema) > 0) || self.type == 'THRIFT'",message="AVRO, JSON, PROTOBUF, PROTOBUF_NATIVE and KEY_VALUE need schema, and the other types take none"
type SchemaInfo struct {
	// The schema type. Pulsar has no THRIFT, so it is refused.
	// +kubebuilder:validation:Enum=AVRO;JSON;PROTOBUF;PROTOBUF_NATIVE;KEY_VALUE;BOOLEAN;INT8;INT16;INT32;INT64;FLOAT;DOUBLE;STRING;BYTES;DATE;TIME;TIMESTAMP;INSTANT;LOCAL_DATE;LOCAL_TIME;LOCAL_DATE_TIME;THRIFT
	// +kubebuilder:validation:XValidation:rule="self != 'THRIFT'",message="Pulsar has no THRIFT schema type; use BYTES to carry Thrift messages"
	Type string `json:"type"`
	// The definition, as JSON text: an Avro schema for AVRO, JSON and PROTOBUF; fileDescriptorSet,
	// rootMessageTypeName and rootFileDescriptorName for PROTOBUF_NATIVE; key and value for KEY_VALUE.
	// +kubebuilder:validation:MaxLength=524288
	// +optional
	Schema string `json:"schema,omitempty"`
	// Metadata that is stored with a new version. Changing only this uploads nothing.
	// +kubebuilder:validation:MaxProperties=500
	// +optional
	Properties map[string]string `json:"properties,omitempty"`
}

// SchemaObservation is one version of a topic's schema.
type SchemaObservation struct {
	// The definition is left out if the spec declares it.
	SchemaInfo `json:",inline"`

	// The version's number.
	Version int64 `json:"version"`
	// Set while newer versions exist. It saves listing all versions again until the latest or the declared one changes.
	// +optional
	Digest string `json:"digest,omitempty"`
}
