package managed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-pulsar/provider-pulsar/apis/v1alpha1"
	"github.com/provider-pulsar/provider-pulsar/internal/clients/pulsar"
	"github.com/provider-pulsar/provider-pulsar/internal/converge"
	"github.com/provider-pulsar/provider-pulsar/internal/reason"
)

func (p *pass) secretName() string {
	if ref := p.before.GetWriteConnectionSecretToReference(); ref != nil {
		return ref.Name
	}
	return ""
}

// details returns what an application needs to connect. It holds no credential.
func (p *pass) details() (map[string][]byte, error) {
	details, err := p.secretTopics()
	if err != nil {
		return nil, reason.New(v1alpha1.ReasonInvalidSpec, "annotation %s: %w", v1alpha1.AnnotationSecretTopics, err)
	}
	details["webServiceURL"], details["brokerServiceURL"] = []byte(p.config.WebServiceURL), []byte(p.config.BrokerServiceURL)
	details["ca.crt"] = p.connection.CA
	if topic := p.subject.Name; topic.Topic != "" {
		topic.Local = ""
		details["topic"] = []byte(topic.String())
	}
	if p.kind.SecretKey != "" {
		details[p.kind.SecretKey] = []byte(p.subject.Name.Local)
	}
	maps.DeleteFunc(details, func(_ string, value []byte) bool { return len(value) == 0 })
	return details, nil
}

// secretTopics returns the keys that the annotation adds to the Secret, each with the full name of its topic.
func (p *pass) secretTopics() (map[string][]byte, error) {
	var short map[string]string
	if json.Unmarshal([]byte(cmp.Or(p.mg.GetAnnotations()[v1alpha1.AnnotationSecretTopics], "{}")), &short) != nil {
		return nil, errors.New(`must be JSON such as {"deadLetterTopic": "orders-DLQ"}`)
	}
	details := map[string][]byte{}
	for _, key := range slices.Sorted(maps.Keys(short)) {
		topic, err := pulsar.ParseTopic(p.subject.Name.InNamespace().String() + "/" + short[key])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		details[key] = []byte(topic.String())
	}
	return details, nil
}

// publish writes the connection Secret. The Secret has a label in place of an owner reference, because a foreground
// deletion would delete it at once, while consumers still need it to drain the topic.
func (p *pass) publish(ctx context.Context) error {
	key := client.ObjectKey{Namespace: p.mg.GetNamespace(), Name: p.secretName()}
	last, had := p.published.Load(p.id)
	if key.Name == "" {
		if !had {
			return nil
		}
		p.published.Delete(p.id)
		return p.unpublish(ctx, "")
	}
	details, err := p.details()
	if err != nil {
		return err
	}
	state := func(o client.Object) string { return fmt.Sprint(o.GetName(), o.GetResourceVersion(), details) }
	cached := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	if p.kube.Get(ctx, key, cached) == nil && last == state(cached) {
		return nil
	}

	secret, direct := &corev1.Secret{}, client.DisableReadYourWritesConsistency
	err = p.Manager.GetAPIReader().Get(ctx, key, secret)
	switch {
	case kerrors.IsNotFound(err):
		secret.Namespace, secret.Name, secret.Type, secret.Data = key.Namespace, key.Name, resource.SecretTypeConnection, details
		secret.Labels = map[string]string{v1alpha1.LabelPublishedBy: string(p.mg.GetUID())}
		secret.Annotations = map[string]string{v1alpha1.AnnotationPinnedName: p.subject.Name.String(), v1alpha1.AnnotationPinnedCluster: p.config.ClusterID}
		if err = p.kube.Create(ctx, secret, direct); err == nil {
			err = p.unpublish(ctx, key.Name)
		}
	case err != nil:
	case secret.Labels[v1alpha1.LabelPublishedBy] != string(p.mg.GetUID()) && !p.inherits(secret):
		return reason.New(v1alpha1.ReasonConflict, "writeConnectionSecretToRef: the Secret %s exists and is not this resource's; choose another name", key.Name)
	case !maps.EqualFunc(secret.Data, details, bytes.Equal) || secret.Labels[v1alpha1.LabelPublishedBy] != string(p.mg.GetUID()):
		secret.Data, secret.Labels[v1alpha1.LabelPublishedBy] = details, string(p.mg.GetUID())
		err = p.kube.Update(ctx, secret, direct)
	}
	if err != nil {
		return fmt.Errorf("writeConnectionSecretToRef: %w", err)
	}
	p.published.Store(p.id, state(secret))
	return nil
}

// inherits reports whether an earlier resource published the Secret for the same external resource, as after a restore.
func (p *pass) inherits(secret *corev1.Secret) bool {
	return secret.Labels[v1alpha1.LabelPublishedBy] != "" && !converge.IsObserver(p.mg) &&
		secret.Annotations[v1alpha1.AnnotationPinnedName] == p.subject.Name.String() && secret.Annotations[v1alpha1.AnnotationPinnedCluster] == p.config.ClusterID
}

// unpublish deletes the resource's connection Secrets, except the one named keep.
func (p *pass) unpublish(ctx context.Context, keep string) error {
	var secrets corev1.SecretList
	mine := client.MatchingLabels{v1alpha1.LabelPublishedBy: string(p.mg.GetUID())}
	if err := p.Manager.GetAPIReader().List(ctx, &secrets, client.InNamespace(p.mg.GetNamespace()), mine); err != nil {
		return err
	}
	for _, secret := range secrets.Items {
		if secret.Name == keep {
			continue
		}
		if err := p.kube.Delete(ctx, &secret, client.DisableReadYourWritesConsistency); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
