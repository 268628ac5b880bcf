{{ include "scaler.caBundle" . }}
---
{{ include "scaler.disruptionBudget" . }}
---
{{ include "scaler.metrics" (dict "root" . "port" 8080) }}
