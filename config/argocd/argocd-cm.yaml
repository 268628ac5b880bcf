# A patch for Argo CD's own ConfigMap. Applied as a whole object, it could erase the other settings there.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.scalerbinding.dev_ScalerBinding: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end

    local ready = conditions.Ready
    if ready == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "The operator has yet to act on the latest change"}
    end

    local askedFor = {Frozen = true, Suspended = true, Paused = true}
    local health = "Progressing"
    if obj.metadata.deletionTimestamp == nil then
      if ready.status == "True" then
        health = "Healthy"
      elseif conditions.Stalled ~= nil and conditions.Stalled.status == "True" then
        health = "Degraded"
      elseif askedFor[ready.reason] then
        health = "Suspended"
      end
    end
    return {status = health, message = ready.reason .. ": " .. ready.message}
  resource.customizations.health.scalerbinding.dev_ScalerBindingSet: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end

    local ready = conditions.Ready
    if ready == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "The operator has yet to act on the latest change"}
    end

    local askedFor = {Suspended = true}
    local health = "Progressing"
    if obj.metadata.deletionTimestamp == nil then
      if ready.status == "True" then
        health = "Healthy"
      elseif conditions.Stalled ~= nil and conditions.Stalled.status == "True" then
        health = "Degraded"
      elseif askedFor[ready.reason] then
        health = "Suspended"
      end
    end
    return {status = health, message = ready.reason .. ": " .. ready.message}
  resource.customizations.health.scalerbinding.dev_ClusterScalerProfile: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end

    local ready = conditions.Ready
    if ready == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "The operator has yet to act on the latest change"}
    end

    local health = "Progressing"
    if ready.status == "True" then
      health = "Healthy"
    elseif conditions.Stalled ~= nil and conditions.Stalled.status == "True" then
      health = "Degraded"
    end
    return {status = health, message = ready.reason .. ": " .. ready.message}
