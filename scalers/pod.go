package scalers

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

const (
	// certificateDirs adds the folder where the charts mount a CA bundle. Go reads these besides the system's own file,
	// whereas SSL_CERT_FILE and AWS_CA_BUNDLE would take the place of the public roots.
	certificateDirs = "/etc/ca-bundle:/etc/ssl/certs"
	// notProxied is what no proxy can reach: the pod's API server, and the credential services of its node.
	notProxied = "$(KUBERNETES_SERVICE_HOST),169.254.169.254,169.254.170.23,fd00:ec2::23,.svc,.cluster.local"
)

// Metrics are the values of the objects through which a scaler's metrics are scraped.
type Metrics struct {
	Service              bool            `json:"service,omitempty"`
	ServiceMonitor       bool            `json:"serviceMonitor,omitempty"`
	ServiceMonitorLabels v1alpha1.Labels `json:"serviceMonitorLabels,omitempty"`
}

// MetricsOf returns what a profile asks for.
func MetricsOf(profile *v1alpha1.ScalerProfileSpec) Metrics {
	asked := profile.Metrics
	if asked == nil || !ptr.Deref(asked.Service, true) {
		return Metrics{}
	}
	return Metrics{
		Service: true, ServiceMonitor: ptr.Deref(asked.ServiceMonitor, false),
		ServiceMonitorLabels: asked.ServiceMonitorLabels,
	}
}

// Render works out what to install: what the scaler renders, and the settings that are the same for every scaler.
// Those that a profile leaves unset add no value, so that they restart nothing.
func Render(scaler Scaler, release Release) (Rendering, error) {
	rendering, err := scaler.Render(release)
	if err != nil {
		return rendering, err
	}
	values, pod := &rendering.Values, &release.Profile.Pod
	values.Metrics = MetricsOf(&release.Profile)

	runtime := &values.Runtime
	runtime.HostNetwork, runtime.DNSPolicy = ptr.Deref(pod.HostNetwork, false), pod.DNSPolicy
	runtime.CABundle = release.CABundle
	if replicas := ptr.Deref(release.Profile.Replicas, 1); replicas > 1 {
		runtime.Replicas = replicas
	}
	for key, value := range pod.Annotations {
		if _, ours := runtime.PodAnnotations[key]; !ours {
			runtime.PodAnnotations[key] = string(value)
		}
	}
	if len(pod.Labels) > 0 {
		labels := maps.Clone(pod.Labels)
		maps.Copy(labels, runtime.PodLabels)
		runtime.PodLabels = labels
	}
	release.place(runtime)
	return rendering, release.addEnv(values)
}

// place adds the profile's affinity and spread to our own preferences.
func (r *Release) place(runtime *Runtime) {
	pod := &r.Profile.Pod
	for _, constraint := range pod.TopologySpreadConstraints {
		if constraint.LabelSelector == nil {
			constraint.LabelSelector = r.ownPods()
		}
		runtime.TopologySpreadConstraints = append(runtime.TopologySpreadConstraints, constraint)
	}
	affinity := pod.Affinity
	if runtime.Replicas > 1 {
		affinity.PodAntiAffinity.Preferred = append([]v1alpha1.WeightedPodAffinityTerm{{
			Weight:          100,
			PodAffinityTerm: v1alpha1.PodAffinityTerm{LabelSelector: r.ownPods(), TopologyKey: corev1.LabelHostname},
		}}, affinity.PodAntiAffinity.Preferred...)
	}
	runtime.Affinity = affinity
}

func (r *Release) ownPods() *v1alpha1.AffinitySelector {
	selector := &v1alpha1.AffinitySelector{MatchLabels: map[string]v1alpha1.LabelValue{}}
	for key, value := range r.Labels {
		selector.MatchLabels[key] = v1alpha1.LabelValue(value)
	}
	return selector
}

func (r *Release) addEnv(values *Values) error {
	if r.CABundle != "" {
		values.Env = append(values.Env, corev1.EnvVar{Name: "SSL_CERT_DIR", Value: certificateDirs})
	}
	var proxied, excepted bool
	for _, variable := range r.Profile.Pod.Env {
		// The CRD refuses those that are always ours. These depend on the cloud, or on another field.
		if slices.ContainsFunc(values.Env, func(ours corev1.EnvVar) bool { return ours.Name == variable.Name }) {
			return problem.New(v1alpha1.ReasonProfileConflict,
				"the profile's pod.env has %s, which the operator sets for this scaler itself; remove it", variable.Name)
		}
		values.Env = append(values.Env, corev1.EnvVar{Name: variable.Name, Value: Literal(variable.Value)})
		switch strings.ToUpper(variable.Name) {
		case "HTTPS_PROXY", "HTTP_PROXY":
			proxied = proxied || variable.Value != ""
		case "NO_PROXY":
			excepted = true
		}
	}
	if proxied && !excepted {
		values.Env = append(values.Env, corev1.EnvVar{Name: "NO_PROXY", Value: notProxied})
	}
	return nil
}
