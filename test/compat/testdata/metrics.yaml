# Recorded from release ea6300e by make baseline. Do not edit.
controller_runtime_reconcile_total: {"type":"counter","has":["controller","result"]}
crossplane_managed_resource_deletion_seconds: {"type":"histogram","has":["gvk","le"]}
crossplane_managed_resource_drift_seconds: {"type":"histogram","has":["gvk","le"]}
crossplane_managed_resource_exists: {"type":"gauge","has":["gvk"]}
crossplane_managed_resource_first_time_to_readiness_seconds: {"type":"histogram","has":["gvk","le"]}
crossplane_managed_resource_first_time_to_reconcile_seconds: {"type":"histogram","has":["gvk","le"]}
crossplane_managed_resource_ready: {"type":"gauge","has":["gvk"]}
crossplane_managed_resource_synced: {"type":"gauge","has":["gvk"]}
provider_pulsar_admin_request_duration_seconds: {"type":"histogram","has":["method","le"]}
provider_pulsar_admin_requests_total: {"type":"counter","has":["code","method"]}
provider_pulsar_blocked_deletions: {"type":"gauge","has":["kind"]}
provider_pulsar_drift_repairs_total: {"type":"counter","has":["kind","policy"]}
workqueue_depth: {"type":"gauge","has":["controller","name","priority"]}
