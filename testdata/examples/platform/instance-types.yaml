# Machines that the cluster could use and does not yet. The prices are made up.
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: compute-4}
spec:
  pricePerHour: 0.17
  template:
    node:
      metadata: {labels: {topology.kubernetes.io/zone: zone-a}}
      status: {allocatable: {cpu: 3920m, memory: 7Gi, pods: "110"}}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: compute-16}
spec:
  pricePerHour: 0.66
  template:
    node:
      metadata: {labels: {topology.kubernetes.io/zone: zone-a}}
      status: {allocatable: {cpu: 15890m, memory: 30Gi, pods: "110"}}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: memory-8}
spec:
  pricePerHour: 0.5
  template:
    node:
      metadata: {labels: {topology.kubernetes.io/zone: zone-a}}
      status: {allocatable: {cpu: 7910m, memory: 61Gi, pods: "110"}}
