package v1alpha1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// OffloadPolicies configure tiered storage, in the broker's own names and units.
type OffloadPolicies struct {
	// The offloader, such as aws-s3, google-cloud-storage, azureblob or filesystem.
	// +kubebuilder:validation:MinLength=1
	// +required
	ManagedLedgerOffloadDriver string `json:"managedLedgerOffloadDriver,omitempty"`
	// The bucket, for any driver.
	// +optional
	ManagedLedgerOffloadBucket string `json:"managedLedgerOffloadBucket,omitempty"`
	// The region, for any driver.
	// +optional
	ManagedLedgerOffloadRegion string `json:"managedLedgerOffloadRegion,omitempty"`
	// The store's URL, for any driver.
	// +optional
	ManagedLedgerOffloadServiceEndpoint string `json:"managedLedgerOffloadServiceEndpoint,omitempty"`
	// The largest uploaded block, for any driver.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ManagedLedgerOffloadMaxBlockSizeInBytes *int32 `json:"managedLedgerOffloadMaxBlockSizeInBytes,omitempty"`
	// The read buffer, for any driver.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ManagedLedgerOffloadReadBufferSizeInBytes *int32 `json:"managedLedgerOffloadReadBufferSizeInBytes,omitempty"`
	// The topic size above which ledgers are offloaded. 0 offloads at once, -1 never.
	// +kubebuilder:validation:Minimum=-1
	// +optional
	ManagedLedgerOffloadThresholdInBytes *int64 `json:"managedLedgerOffloadThresholdInBytes,omitempty"`
	// The age above which ledgers are offloaded. 0 offloads at once, -1 never.
	// +kubebuilder:validation:Minimum=-1
	// +optional
	ManagedLedgerOffloadThresholdInSeconds *int64 `json:"managedLedgerOffloadThresholdInSeconds,omitempty"`
	// How long an offloaded ledger stays in BookKeeper. -1 keeps it.
	// +kubebuilder:validation:Minimum=-1
	// +optional
	ManagedLedgerOffloadDeletionLagInMillis *int64 `json:"managedLedgerOffloadDeletionLagInMillis,omitempty"`
	// Where a ledger that is in both stores is read from.
	// +kubebuilder:validation:Enum=bookkeeper-first;tiered-storage-first
	// +optional
	ManagedLedgerOffloadedReadPriority string `json:"managedLedgerOffloadedReadPriority,omitempty"`
	// Threads that offload.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ManagedLedgerOffloadMaxThreads *int32 `json:"managedLedgerOffloadMaxThreads,omitempty"`
	// Threads that read offloaded ledgers.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ManagedLedgerOffloadReadThreads *int32 `json:"managedLedgerOffloadReadThreads,omitempty"`
	// Rounds of reading ahead while offloading.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ManagedLedgerOffloadPrefetchRounds *int32 `json:"managedLedgerOffloadPrefetchRounds,omitempty"`
	// Further settings for the driver.
	// +optional
	ManagedLedgerExtraConfigurations map[string]string `json:"managedLedgerExtraConfigurations,omitempty"`
	// The broker's folder of offloaders.
	// +optional
	OffloadersDirectory string `json:"offloadersDirectory,omitempty"`
	// The S3 bucket.
	// +optional
	S3ManagedLedgerOffloadBucket string `json:"s3ManagedLedgerOffloadBucket,omitempty"`
	// The S3 region.
	// +optional
	S3ManagedLedgerOffloadRegion string `json:"s3ManagedLedgerOffloadRegion,omitempty"`
	// The S3 URL.
	// +optional
	S3ManagedLedgerOffloadServiceEndpoint string `json:"s3ManagedLedgerOffloadServiceEndpoint,omitempty"`
	// The largest block uploaded to S3.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	S3ManagedLedgerOffloadMaxBlockSizeInBytes *int32 `json:"s3ManagedLedgerOffloadMaxBlockSizeInBytes,omitempty"`
	// The read buffer for S3.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	S3ManagedLedgerOffloadReadBufferSizeInBytes *int32 `json:"s3ManagedLedgerOffloadReadBufferSizeInBytes,omitempty"`
	// The IAM role to assume.
	// +optional
	S3ManagedLedgerOffloadRole string `json:"s3ManagedLedgerOffloadRole,omitempty"`
	// The session name for that role.
	// +optional
	S3ManagedLedgerOffloadRoleSessionName string `json:"s3ManagedLedgerOffloadRoleSessionName,omitempty"`
	// The S3 access key ID. Pulsar stores it, and shows it to the tenant's admins.
	// +optional
	S3AccessKeyIDSecretRef *xpv2.LocalSecretKeySelector `json:"s3AccessKeyIdSecretRef,omitempty"`
	// The S3 secret access key. Pulsar stores it, and shows it to the tenant's admins.
	// +optional
	S3SecretAccessKeySecretRef *xpv2.LocalSecretKeySelector `json:"s3SecretAccessKeySecretRef,omitempty"`
	// The Google Cloud Storage bucket.
	// +optional
	GCSManagedLedgerOffloadBucket string `json:"gcsManagedLedgerOffloadBucket,omitempty"`
	// The Google Cloud Storage region.
	// +optional
	GCSManagedLedgerOffloadRegion string `json:"gcsManagedLedgerOffloadRegion,omitempty"`
	// The largest block uploaded to Google Cloud Storage.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	GCSManagedLedgerOffloadMaxBlockSizeInBytes *int32 `json:"gcsManagedLedgerOffloadMaxBlockSizeInBytes,omitempty"`
	// The read buffer for Google Cloud Storage.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	GCSManagedLedgerOffloadReadBufferSizeInBytes *int32 `json:"gcsManagedLedgerOffloadReadBufferSizeInBytes,omitempty"`
	// The path of a service account key on the broker.
	// +optional
	GCSManagedLedgerOffloadServiceAccountKeyFile string `json:"gcsManagedLedgerOffloadServiceAccountKeyFile,omitempty"`
	// The path of the filesystem driver's profile on the broker.
	// +optional
	FileSystemProfilePath string `json:"fileSystemProfilePath,omitempty"`
	// The filesystem driver's URI.
	// +optional
	FileSystemURI string `json:"fileSystemURI,omitempty"`
}
