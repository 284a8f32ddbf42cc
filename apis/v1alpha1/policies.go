package v1alpha1

// SharedPolicies can be set on a namespace and on a topic. An absent policy is inherited.
//
// +kubebuilder:validation:XValidation:rule="has(self.backlogQuotaRetentionPolicy) || !(has(self.backlogQuotaLimitSize) || has(self.backlogQuotaLimitTime))",message="a backlog quota needs backlogQuotaRetentionPolicy: producer_request_hold, producer_exception or consumer_backlog_eviction"
// +kubebuilder:validation:XValidation:rule="!has(self.backlogQuotaRetentionPolicy) || has(self.backlogQuotaLimitSize) || has(self.backlogQuotaLimitTime)",message="backlogQuotaRetentionPolicy needs backlogQuotaLimitSize or backlogQuotaLimitTime"
// +kubebuilder:validation:XValidation:rule="!has(self.backlogQuotaType) || !(self.backlogQuotaType == 'message_age' ? has(self.backlogQuotaLimitSize) : has(self.backlogQuotaLimitTime))",message="backlogQuotaType destination_storage takes only backlogQuotaLimitSize, and message_age only backlogQuotaLimitTime; leave backlogQuotaType out to set both"
type SharedPolicies struct {
	// How long a message may stay unacknowledged before it is dropped.
	// +optional
	MessageTTL *Duration `json:"messageTTL,omitempty"`
	// How long acknowledged messages are kept. Unlimited if only retentionSize is given.
	// +optional
	RetentionTime *Duration `json:"retentionTime,omitempty"`
	// How much of a topic's acknowledged messages is kept. Unlimited if only retentionTime is given.
	// +optional
	RetentionSize *Size `json:"retentionSize,omitempty"`
	// The largest backlog of a topic. It must be below retentionSize.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self != 0 : self != '0'",message="a quota of 0 is always exceeded; use -1 for no limit"
	// +optional
	BacklogQuotaLimitSize *Size `json:"backlogQuotaLimitSize,omitempty"`
	// The greatest age of a topic's backlog. It must be below retentionTime.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self != 0 : self != '0'",message="a quota of 0 is always exceeded; use -1 for no limit"
	// +optional
	BacklogQuotaLimitTime *Duration `json:"backlogQuotaLimitTime,omitempty"`
	// What happens when a backlog quota is exceeded. consumer_backlog_eviction drops messages.
	// +kubebuilder:validation:Enum=producer_request_hold;producer_exception;consumer_backlog_eviction
	// +optional
	BacklogQuotaRetentionPolicy string `json:"backlogQuotaRetentionPolicy,omitempty"`
	// Restricts the quota to one type. Not needed: each limit sets the quota of its own type.
	// +kubebuilder:validation:Enum=destination_storage;message_age
	// +optional
	BacklogQuotaType string `json:"backlogQuotaType,omitempty"`

	// The most consumers on one subscription.
	// +optional
	MaxConsumersPerSubscription *Limit `json:"maxConsumersPerSubscription,omitempty"`
	// The most subscriptions on one topic.
	// +optional
	MaxSubscriptionsPerTopic *Limit `json:"maxSubscriptionsPerTopic,omitempty"`
	// The most unacknowledged messages that one consumer may hold.
	// +optional
	MaxUnAckedMessagesPerConsumer *Limit `json:"maxUnAckedMessagesPerConsumer,omitempty"`
	// The most unacknowledged messages that one subscription may hold.
	// +optional
	MaxUnAckedMessagesPerSubscription *Limit `json:"maxUnAckedMessagesPerSubscription,omitempty"`

	// Limits delivery from one topic.
	// +optional
	DispatchRate *DispatchRate `json:"dispatchRate,omitempty"`
	// Limits delivery to one subscription.
	// +optional
	SubscriptionDispatchRate *DispatchRate `json:"subscriptionDispatchRate,omitempty"`
	// Limits replication to other clusters.
	// +optional
	ReplicatorDispatchRate *DispatchRate `json:"replicatorDispatchRate,omitempty"`
	// Limits publishing to one topic.
	// +optional
	PublishRate *PublishRate `json:"publishRate,omitempty"`
	// Limits how often one consumer may subscribe.
	// +optional
	SubscribeRate *SubscribeRate `json:"subscribeRate,omitempty"`

	// Whether the broker drops messages that a producer sends twice.
	// +optional
	Deduplication *bool `json:"deduplication,omitempty"`
	// Seconds between snapshots of the deduplication state.
	// +optional
	DeduplicationSnapshotInterval *Limit `json:"deduplicationSnapshotInterval,omitempty"`
	// How much uncompacted data starts a compaction.
	// +optional
	CompactionThreshold *Size `json:"compactionThreshold,omitempty"`
	// How BookKeeper stores new ledgers.
	// +optional
	PersistencePolicies *PersistencePolicies `json:"persistencePolicies,omitempty"`
	// Where old ledgers are offloaded to. Members that were never declared are left alone.
	// +optional
	OffloadPolicies *OffloadPolicies `json:"offloadPolicies,omitempty"`
	// Whether messages may be delivered later than they are sent.
	// +optional
	DelayedDelivery *DelayedDelivery `json:"delayedDelivery,omitempty"`
	// Whether the broker deletes idle topics.
	// +optional
	InactiveTopicPolicies *InactiveTopicPolicies `json:"inactiveTopicPolicies,omitempty"`

	// How long a subscription may be unused before it is deleted, with its backlog.
	// +optional
	SubscriptionExpirationTime *Duration `json:"subscriptionExpirationTime,omitempty"`
	// Whether a consumer may create its subscription by connecting.
	// +optional
	AutoSubscriptionCreation *AutoSubscriptionCreation `json:"autoSubscriptionCreation,omitempty"`
	// The subscription types that consumers may use.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Enum=Exclusive;Shared;Failover;Key_Shared
	// +listType=set
	// +optional
	SubscriptionTypesEnabled []string `json:"subscriptionTypesEnabled,omitempty"`
	// The entry filters to run, in order. They must be installed on the broker.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=255
	// +kubebuilder:validation:items:Pattern=`^[^,\s]+$`
	// +optional
	EntryFilters []string `json:"entryFilters,omitempty"`
	// Whether delivery pauses while a subscription has more acknowledgement gaps than can be stored.
	// +optional
	DispatcherPauseOnAckStatePersistent *bool `json:"dispatcherPauseOnAckStatePersistent,omitempty"`

	// Whether producers without a schema are refused on a topic that has one.
	// +optional
	SchemaValidationEnforced *bool `json:"schemaValidationEnforced,omitempty"`
	// Which new schema versions are accepted. UNDEFINED inherits.
	// +kubebuilder:validation:Enum=UNDEFINED;ALWAYS_INCOMPATIBLE;ALWAYS_COMPATIBLE;BACKWARD;FORWARD;FULL;BACKWARD_TRANSITIVE;FORWARD_TRANSITIVE;FULL_TRANSITIVE
	// +optional
	SchemaCompatibilityStrategy *string `json:"schemaCompatibilityStrategy,omitempty"`

	// The clusters to replicate to. The list must include the local cluster.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +listType=set
	// +optional
	ReplicationClusters []string `json:"replicationClusters,omitempty"`
	// Free-form metadata. Keys that were never declared are left alone. A key has up to 256 bytes, and a value up to 16,384.
	// +kubebuilder:validation:MaxProperties=500
	// +optional
	Properties map[string]string `json:"properties,omitempty"`
}

// A Limit is a count. Both -1 and 0 mean no limit.
//
// +kubebuilder:validation:Minimum=-1
// +kubebuilder:validation:Maximum=2147483647
type Limit int32

// A Period is a number of seconds.
//
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=2147483647
type Period int32

// DispatchRate limits delivery.
type DispatchRate struct {
	// Messages in a period. The default is -1, unlimited.
	// +optional
	DispatchThrottlingRateInMsg *Limit `json:"dispatchThrottlingRateInMsg,omitempty"`
	// Bytes in a period. The default is -1, unlimited.
	// +optional
	DispatchThrottlingRateInByte *Size `json:"dispatchThrottlingRateInByte,omitempty"`
	// The period in seconds. The default is 1.
	// +optional
	RatePeriodInSecond *Period `json:"ratePeriodInSecond,omitempty"`
	// Whether the limits are added to the publish rate. The default is false.
	// +optional
	RelativeToPublishRate bool `json:"relativeToPublishRate,omitempty"`
}

// PublishRate limits publishing.
type PublishRate struct {
	// Messages in a second. The default is -1, unlimited.
	// +optional
	PublishThrottlingRateInMsg *Limit `json:"publishThrottlingRateInMsg,omitempty"`
	// Bytes in a second. The default is -1, unlimited.
	// +optional
	PublishThrottlingRateInByte *Size `json:"publishThrottlingRateInByte,omitempty"`
}

// SubscribeRate limits subscribing.
type SubscribeRate struct {
	// Attempts by one consumer in a period. The default is -1, unlimited.
	// +optional
	SubscribeThrottlingRatePerConsumer *Limit `json:"subscribeThrottlingRatePerConsumer,omitempty"`
	// The period in seconds. The default is 30.
	// +optional
	RatePeriodInSecond *Period `json:"ratePeriodInSecond,omitempty"`
}

// PersistencePolicies say how BookKeeper stores a ledger.
//
// +kubebuilder:validation:XValidation:rule="self.bookkeeperEnsemble >= self.bookkeeperWriteQuorum && self.bookkeeperWriteQuorum >= self.bookkeeperAckQuorum",message="needs bookkeeperEnsemble >= bookkeeperWriteQuorum >= bookkeeperAckQuorum, such as 3, 2 and 2"
type PersistencePolicies struct {
	// The bookies that a ledger is spread over.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	BookkeeperEnsemble int32 `json:"bookkeeperEnsemble"`
	// The copies of each entry.
	// +kubebuilder:validation:Minimum=1
	BookkeeperWriteQuorum int32 `json:"bookkeeperWriteQuorum"`
	// The copies that must be stored before a write is acknowledged.
	// +kubebuilder:validation:Minimum=1
	BookkeeperAckQuorum int32 `json:"bookkeeperAckQuorum"`
	// Cursor updates in a second, as a quoted decimal. The default is "0", unlimited.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^(-1([.]0+)?|[0-9]+([.][0-9]+)?)$')",message="must be a quoted decimal, such as \"1.5\""
	// +optional
	ManagedLedgerMaxMarkDeleteRate string `json:"managedLedgerMaxMarkDeleteRate,omitempty"`
}

// DelayedDelivery lets producers schedule messages.
type DelayedDelivery struct {
	// Whether delays are honoured. The default is true.
	// +optional
	Active *bool `json:"active,omitempty"`
	// How often due messages are looked for, in milliseconds. The default is 1000.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TickTimeMillis *int64 `json:"tickTimeMillis,omitempty"`
	// The longest delay that a producer may ask for, in milliseconds. The default is 0, unlimited, as is -1.
	// Pulsar 3.0 does not store it.
	// +kubebuilder:validation:Minimum=-1
	// +optional
	MaxDeliveryDelayInMillis int64 `json:"maxDeliveryDelayInMillis,omitempty"`
}

// InactiveTopicPolicies say when the broker deletes an idle topic.
//
// +kubebuilder:validation:XValidation:rule="!has(self.deleteWhileInactive) || !self.deleteWhileInactive || (has(self.inactiveTopicDeleteMode) && has(self.maxInactiveDurationInSeconds))",message="deleteWhileInactive: true needs inactiveTopicDeleteMode and maxInactiveDurationInSeconds"
type InactiveTopicPolicies struct {
	// What counts as idle. The default is delete_when_no_subscriptions.
	// +kubebuilder:validation:Enum=delete_when_no_subscriptions;delete_when_subscriptions_caught_up
	// +optional
	InactiveTopicDeleteMode string `json:"inactiveTopicDeleteMode,omitempty"`
	// How long a topic may be idle, in seconds. The default is 60; 0 deletes at the broker's next check.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxInactiveDurationInSeconds *int32 `json:"maxInactiveDurationInSeconds,omitempty"`
	// Whether idle topics are deleted. The default is false.
	// +optional
	DeleteWhileInactive *bool `json:"deleteWhileInactive,omitempty"`
}

// AutoSubscriptionCreation says whether consumers create subscriptions.
type AutoSubscriptionCreation struct {
	// Whether consumers create subscriptions. The default is false.
	// +optional
	AllowAutoSubscriptionCreation bool `json:"allowAutoSubscriptionCreation"`
}
