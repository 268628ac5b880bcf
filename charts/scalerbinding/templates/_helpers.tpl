{{/* Releases that are not shards share a name, so Helm refuses a second one, which would compete with the first. */}}
{{- define "scalerbinding.fullname" -}}
{{- $name := "scalerbinding" -}}
{{- if or .Values.watchNamespace .Values.watchFilter -}}
{{- $name = ternary .Release.Name (printf "scalerbinding-%s" .Release.Name) (hasPrefix "scalerbinding" .Release.Name) -}}
{{- end -}}
{{- $name = .Values.fullnameOverride | default $name -}}
{{- if or (gt (len $name) 55) (contains "." $name) -}}
{{- fail (printf "%s-metrics cannot name a Service; set fullnameOverride to at most 55 characters, with no dot" $name) -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{- define "scalerbinding.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (printf "%s-manager" (include "scalerbinding.fullname" .)) -}}
{{- end -}}

{{- define "scalerbinding.selector" -}}
app.kubernetes.io/name: scalerbinding
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end -}}

{{- define "scalerbinding.labels" -}}
{{ include "scalerbinding.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | quote }}
{{- end -}}

{{/* These two take a list of the root and the end of the object's name. */}}
{{- define "scalerbinding.clusterMetadata" -}}
name: {{ include "scalerbinding.fullname" (first .) }}-{{ last . }}
labels: {{- include "scalerbinding.labels" (first .) | nindent 2 }}
{{- end -}}

{{- define "scalerbinding.metadata" -}}
namespace: {{ quote (first .).Release.Namespace }}
{{ include "scalerbinding.clusterMetadata" . }}
{{- end -}}

{{- define "scalerbinding.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end -}}

{{- define "scalerbinding.env" -}}
{{- $given := dict -}}
{{- range .Values.env }}{{ $_ := set $given .name true }}{{ end -}}
{{- $env := list -}}
{{- range .Files.Get "generated/env.yaml" | fromYamlArray -}}
{{- if not (hasKey $given .name) }}{{ $env = append $env . }}{{ end -}}
{{- end -}}
{{- concat $env (.Values.env | default list) | toYaml -}}
{{- end -}}

{{/* The pod's volumes and mounts: the values' own, and a token for Azure unless they have taken its name or its path. */}}
{{- define "scalerbinding.storage" -}}
{{- $name := "azure-identity-token" -}}
{{- $path := "/var/run/secrets/azure/tokens" -}}
{{- $volumes := .Values.extraVolumes | default list -}}
{{- $mounts := .Values.extraVolumeMounts | default list -}}
{{- $taken := false -}}
{{- range $volumes }}{{ $taken = or $taken (eq .name $name) }}{{ end -}}
{{- range $mounts }}{{ $taken = or $taken (hasPrefix (print $path "/") (print .mountPath "/")) }}{{ end -}}
{{- if not $taken -}}
{{- $token := dict "audience" "api://AzureADTokenExchange" "expirationSeconds" 3600 "path" $name -}}
{{- $volumes = append $volumes (dict "name" $name "projected" (dict "sources" (list (dict "serviceAccountToken" $token)))) -}}
{{- $mounts = append $mounts (dict "name" $name "mountPath" $path "readOnly" true) -}}
{{- end -}}
{{- dict "volumes" $volumes "mounts" $mounts | toYaml -}}
{{- end -}}
