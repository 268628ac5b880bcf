# Refuses an update that strips a bound pool of its mark or its claim, as a replace does.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scalerbinding-bound-pools
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: ["*"]
      operations: [UPDATE]
      resources: [machinedeployments, machinepools]
  matchConditions:
  # An orphaned pool counts until its scaler has let go of it.
  - name: bound
    expression: >-
      oldObject.metadata.?annotations.orValue({}).exists(key, key in ['scalerbinding.dev/claim', 'scalerbinding.dev/orphaned'])
  - name: not-being-deleted
    expression: "!has(oldObject.metadata.deletionTimestamp)"
  variables:
  - name: before
    expression: oldObject.metadata.annotations
  - name: after
    expression: object.metadata.?annotations.orValue({})
  - name: wasMarked
    expression: variables.before[?'cluster.x-k8s.io/replicas-managed-by'].orValue('false') != 'false'
  - name: staysMarked
    expression: variables.after[?'cluster.x-k8s.io/replicas-managed-by'].orValue('false') != 'false'
  # In ClusterAPI mode a mark is a mistake to be removed, and under a cloud's own autoscaler it protects no node.
  - name: needsMark
    expression: >-
      !('scalerbinding.dev/pool' in oldObject.metadata.?labels.orValue({})) &&
      !variables.before[?'scalerbinding.dev/claim'].orValue('').contains('"mode":"ClusterAPI"') &&
      !(oldObject.spec.template.spec.infrastructureRef.kind in
      ['AzureManagedMachinePool', 'AzureASOManagedMachinePool', 'GCPManagedMachinePool', 'ROSAMachinePool'])
  # No user name is needed, so the operator can be in any namespace. The right alone would not do: Argo CD and Flux
  # usually have every right.
  - name: byOperator
    expression: >-
      request.options.?fieldManager.orValue('') == 'scalerbinding' &&
      authorizer.group('scalerbinding.dev').resource('scalerbindings').subresource('status').namespace(request.namespace).check('patch').allowed()
  validations:
  - expression: "!variables.wasMarked || variables.staysMarked || !variables.needsMark || variables.byOperator"
    reason: Forbidden
    message: >-
      the pool is bound to a scaler, and would lose nodes without the annotation cluster.x-k8s.io/replicas-managed-by;
      apply the manifest rather than replace the object, or delete the ScalerBinding to hand the pool back
  # Otherwise the claim could go first and the mark second. This also stops a replace in ClusterAPI mode, where it
  # would take spec.replicas to 1.
  - expression: >-
      ['scalerbinding.dev/claim', 'scalerbinding.dev/orphaned'].all(key, !(key in variables.before) || key in variables.after) ||
      variables.byOperator
    reason: Forbidden
    message: >-
      the pool is bound to a scaler, and only the operator removes the annotations scalerbinding.dev/claim and
      scalerbinding.dev/orphaned; apply the manifest rather than replace the object, or delete the ScalerBinding to
      hand the pool back
  # Cluster API fits a dropped spec.replicas between these as the same request leaves them, and sets it to 1 without them.
  - expression: >-
      ['cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size', 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size'].all(key,
      !(key in variables.before) || variables.after[?key].orValue('') == variables.before[key]) ||
      object.spec.?replicas == oldObject.spec.?replicas || variables.byOperator
    reason: Forbidden
    message: >-
      the pool is bound to a scaler, and would be resized along with a change to its min-size or max-size annotation;
      give those their live values and remove replicas from the manifest first, and the annotations in a later change
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scalerbinding-bound-pools
spec:
  policyName: scalerbinding-bound-pools
  validationActions: [Deny]
