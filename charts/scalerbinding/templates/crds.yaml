{{- /* Helm never upgrades what is in crds/, so these are templates. Deleting one would delete every binding. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "generated/crds/*.yaml" }}
{{- $ours := dict "annotations" (dict "helm.sh/resource-policy" "keep") }}
---
{{ merge ($.Files.Get $path | fromYaml) (dict "metadata" $ours) | toYaml }}
{{- end }}
{{- end }}
