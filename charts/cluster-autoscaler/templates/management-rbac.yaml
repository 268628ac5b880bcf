{{- with .Values.managementRules }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "scaler.metadata" $ | nindent 2 }}
rules: {{ toJson . }}
---
{{ include "scaler.roleBinding" $ }}
{{- end }}
