package release

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// keysRead is the last read of the profile's Secret. Secrets are polled, because a watch would have to see them all.
type keysRead struct {
	secret string
	cloud  scalers.Cloud
	at     time.Time
	keys   map[string][]byte
	err    error
}

func (p *pass) readKeys(ctx context.Context, cloud scalers.Cloud) error {
	ref := p.scaler.Container(p.setup.spec()).Credentials.SecretRef
	if ref == nil || len(p.scaler.CredentialKeys(cloud)) == 0 {
		return nil
	}
	last := &p.state.keys
	if last.secret != ref.Name || last.cloud != cloud || time.Since(last.at) >= p.SyncPeriod {
		*last = keysRead{secret: ref.Name, cloud: cloud, at: time.Now()}
		last.keys, last.err = p.pickKeys(ctx, ref.Name, p.scaler.CredentialKeys(cloud))
	}
	if last.err == nil {
		p.setup.keys, p.setup.Credentials = last.keys, digest.Of(p.key, last.keys)
	}
	return last.err
}

// pickKeys takes only what the scaler needs, so that naming a Secret never gets it copied whole.
func (p *pass) pickKeys(ctx context.Context, name string, needed []scalers.CredentialKey) (map[string][]byte, error) {
	var secret corev1.Secret
	if err := p.Management.Get(ctx, client.ObjectKey{Namespace: p.key.Cluster.Namespace, Name: name}, &secret); err != nil {
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading Secret %s: %w", name, err)
		}
		return nil, problem.New(v1alpha1.ReasonInvalidCredentials,
			"Secret %s, which ScalerProfile %s names, does not exist; create it in namespace %s", name, p.setup.ProfileName, p.key.Cluster.Namespace)
	}
	keys := map[string][]byte{}
	for _, key := range needed {
		// A key that was piped into kubectl often ends in a newline, which would break every signature.
		value := bytes.TrimSpace(secret.Data[key.Name])
		if len(value) == 0 {
			value = bytes.TrimSpace(secret.Data[key.Alias])
		}
		if len(value) > 0 {
			keys[key.Name] = value
		} else if !key.Optional {
			return nil, problem.New(v1alpha1.ReasonInvalidCredentials,
				"Secret %s, which ScalerProfile %s names, has no key %s; add it", name, p.setup.ProfileName, cmp.Or(key.Alias, key.Name))
		}
	}
	return keys, nil
}
