package helm

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	helmrelease "helm.sh/helm/v4/pkg/release"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// secretsDriver stores the same Secrets as Helm's driver, but reuses its compressors. Helm makes one of a megabyte for
// each write, which is a quarter of all that the operator allocates while it deploys a fleet.
type secretsDriver struct {
	*driver.Secrets
	secrets corev1client.SecretInterface
}

func newSecretsDriver(secrets corev1client.SecretInterface) secretsDriver {
	return secretsDriver{Secrets: driver.NewSecrets(secrets), secrets: secrets}
}

func (d secretsDriver) Create(name string, revision helmrelease.Releaser) error {
	secret, err := secretOf(name, revision, "createdAt")
	if err == nil {
		_, err = d.secrets.Create(context.Background(), secret, metav1.CreateOptions{})
	}
	if apierrors.IsAlreadyExists(err) {
		return driver.ErrReleaseExists
	}
	return err
}

func (d secretsDriver) Update(name string, revision helmrelease.Releaser) error {
	secret, err := secretOf(name, revision, "modifiedAt")
	if err == nil {
		_, err = d.secrets.Update(context.Background(), secret, metav1.UpdateOptions{})
	}
	return err
}

var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func secretOf(name string, revision helmrelease.Releaser, timeLabel string) (*corev1.Secret, error) {
	stored, ok := revision.(*releasev1.Release)
	if !ok {
		return nil, fmt.Errorf("revision %s has the unknown type %T", name, revision)
	}
	var compressed bytes.Buffer
	compressor, _ := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&compressed)
	if err := errors.Join(json.NewEncoder(compressor).Encode(stored), compressor.Close()); err != nil {
		return nil, fmt.Errorf("encoding revision %s: %w", name, err)
	}
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels.Merge(stored.Labels, labels.Set{
			"owner": "helm", "name": stored.Name, "version": strconv.Itoa(stored.Version),
			"status": stored.Info.Status.String(), timeLabel: strconv.FormatInt(time.Now().Unix(), 10),
		})},
		Type: "helm.sh/release.v1",
		Data: map[string][]byte{"release": base64.StdEncoding.AppendEncode(nil, compressed.Bytes())},
	}, nil
}
