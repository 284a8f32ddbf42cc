# Recorded from release ea6300e by make baseline. Do not edit.
provider: {}
provider --admin-timeout: {}
provider --debug: {"has":["-d"]}
provider --full-read: {}
provider --health-probe-bind-address: {}
provider --help: {"has":["-h"]}
provider --leader-election: {"has":["-l","$LEADER_ELECTION"]}
provider --leader-election-namespace: {"has":["$POD_NAMESPACE"]}
provider --max-admin-in-flight: {}
provider --max-admin-rate: {}
provider --max-reconcile-rate: {}
provider --metrics-bind-address: {}
provider --poll: {}
provider --pprof-bind-address: {}
provider --version: {}
pulsar-crossplane: {}
pulsar-crossplane --help: {"has":["-h"]}
pulsar-crossplane --version: {}
pulsar-crossplane convert: {}
pulsar-crossplane convert --help: {"has":["-h"]}
pulsar-crossplane convert --no-delete: {}
pulsar-crossplane convert --observe-only: {}
pulsar-crossplane convert --provider-config: {}
pulsar-crossplane convert --version: {}
pulsar-crossplane diff: {}
pulsar-crossplane diff --ca-file: {"has":["$PULSAR_CA_FILE"]}
pulsar-crossplane diff --cert-file: {"has":["$PULSAR_CERT_FILE"]}
pulsar-crossplane diff --cluster-name: {}
pulsar-crossplane diff --concurrency: {}
pulsar-crossplane diff --help: {"has":["-h"]}
pulsar-crossplane diff --insecure-skip-verify: {}
pulsar-crossplane diff --key-file: {"has":["$PULSAR_KEY_FILE"]}
pulsar-crossplane diff --namespace: {"has":["-n"]}
pulsar-crossplane diff --oauth2-audience: {"has":["$PULSAR_OAUTH2_AUDIENCE"]}
pulsar-crossplane diff --oauth2-client-id: {"has":["$PULSAR_OAUTH2_CLIENT_ID"]}
pulsar-crossplane diff --oauth2-client-secret: {"has":["$PULSAR_OAUTH2_CLIENT_SECRET"]}
pulsar-crossplane diff --oauth2-issuer-url: {"has":["$PULSAR_OAUTH2_ISSUER_URL"]}
pulsar-crossplane diff --oauth2-key-file: {"has":["$PULSAR_OAUTH2_KEY_FILE"]}
pulsar-crossplane diff --oauth2-scope: {"has":["$PULSAR_OAUTH2_SCOPE"]}
pulsar-crossplane diff --output: {"has":["-o"]}
pulsar-crossplane diff --provider-config: {}
pulsar-crossplane diff --rate: {}
pulsar-crossplane diff --timeout: {}
pulsar-crossplane diff --token: {"has":["$PULSAR_TOKEN"]}
pulsar-crossplane diff --token-file: {"has":["$PULSAR_TOKEN_FILE"]}
pulsar-crossplane diff --url: {"required":true,"has":["$PULSAR_URL"]}
pulsar-crossplane diff --version: {}
pulsar-crossplane export: {}
pulsar-crossplane export --allow-delete: {}
pulsar-crossplane export --ca-file: {"has":["$PULSAR_CA_FILE"]}
pulsar-crossplane export --cert-file: {"has":["$PULSAR_CERT_FILE"]}
pulsar-crossplane export --concurrency: {}
pulsar-crossplane export --help: {"has":["-h"]}
pulsar-crossplane export --insecure-skip-verify: {}
pulsar-crossplane export --key-file: {"has":["$PULSAR_KEY_FILE"]}
pulsar-crossplane export --namespace: {"has":["-n"]}
pulsar-crossplane export --oauth2-audience: {"has":["$PULSAR_OAUTH2_AUDIENCE"]}
pulsar-crossplane export --oauth2-client-id: {"has":["$PULSAR_OAUTH2_CLIENT_ID"]}
pulsar-crossplane export --oauth2-client-secret: {"has":["$PULSAR_OAUTH2_CLIENT_SECRET"]}
pulsar-crossplane export --oauth2-issuer-url: {"has":["$PULSAR_OAUTH2_ISSUER_URL"]}
pulsar-crossplane export --oauth2-key-file: {"has":["$PULSAR_OAUTH2_KEY_FILE"]}
pulsar-crossplane export --oauth2-scope: {"has":["$PULSAR_OAUTH2_SCOPE"]}
pulsar-crossplane export --observe-only: {}
pulsar-crossplane export --output-dir: {}
pulsar-crossplane export --provider-config: {}
pulsar-crossplane export --rate: {}
pulsar-crossplane export --subscriptions: {}
pulsar-crossplane export --timeout: {}
pulsar-crossplane export --token: {"has":["$PULSAR_TOKEN"]}
pulsar-crossplane export --token-file: {"has":["$PULSAR_TOKEN_FILE"]}
pulsar-crossplane export --url: {"required":true,"has":["$PULSAR_URL"]}
pulsar-crossplane export --version: {}
