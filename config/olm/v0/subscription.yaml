# A group with no target namespaces serves them all.
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: scalerbinding
  namespace: scalerbinding-system
spec: {}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: scalerbinding
  namespace: scalerbinding-system
spec:
  name: scalerbinding
  channel: candidate
  source: scalerbinding
  sourceNamespace: scalerbinding-system
  installPlanApproval: Automatic
