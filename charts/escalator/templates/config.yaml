apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "scaler.metadata" . | nindent 2 }}
data:
  nodegroups.json: {{ toJson .Values.config }}
