kind: List
items:
- &a {apiVersion: resource.k8s.io/v1beta1, kind: ResourceSlice, spec: {devices: [{basic: {allNodes: yes}}]}}
- <<: [*a]
  metadata: {name: !!binary aGk=, 1.5: "\U0001F680\x41"}
---
apiVersion: stowage.dev/v1
kind: Timeline
spec: {events: [{apply: [{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, spec: {minAvailable: 1e1}}]}]}
