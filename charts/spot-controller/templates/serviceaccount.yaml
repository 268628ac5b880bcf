{{ include "scaler.serviceAccount" . }}
