# At least ten nodes in office hours, and at most four at the weekend.
apiVersion: scalerbinding.dev/v1alpha1
kind: ScalerBinding
metadata:
  name: web
spec:
  poolRef: {name: web}
  scaler: cluster-autoscaler
  minReplicas: 2
  maxReplicas: 30
  schedules:
  - {name: office, start: "0 8 * * mon-fri", duration: 10h, timeZone: Europe/Berlin, minReplicas: 10}
  - {name: weekend, start: "0 0 * * sat", duration: 48h, timeZone: Europe/Berlin, maxReplicas: 4}
