apiVersion: apps/v1
kind: Deployment
metadata: {namespace: default, name: train}
spec:
  replicas: ${REPLICAS}
  selector:
    matchLabels: {app: train}
  template:
    metadata:
      labels: {app: train}
    spec:
      nodeSelector: {team: ml}
      tolerations:
      - {key: team, value: ml, effect: NoSchedule}
      containers:
      - name: train
        image: train
        resources:
          requests: {cpu: 3, ephemeral-storage: 50Gi}
