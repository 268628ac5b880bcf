{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "scalerbinding.serviceAccount" . | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "scalerbinding.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
