apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: apps-a}
spec:
  minSize: 1
  template:
    node:
      metadata: {labels: {topology.kubernetes.io/zone: a, role: apps}}
      status: {allocatable: {cpu: 4, memory: 16Gi}}
    csiNode: {spec: {drivers: [{name: disk.example.com, allocatable: {count: 8}}]}}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: apps-b}
spec:
  minSize: 1
  template:
    node:
      metadata: {labels: {topology.kubernetes.io/zone: b, role: apps}}
      status: {allocatable: {cpu: 4, memory: 16Gi}}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: gpu}
spec:
  template:
    node:
      spec: {taints: [{key: gpu, effect: NoSchedule}]}
      status: {allocatable: {cpu: 8, memory: 32Gi}}
    resourceSlices:
    - spec:
        driver: gpu.example.com
        pool: {name: local}
        devices: [{name: gpu-0}, {name: gpu-1}, {name: gpu-2}, {name: gpu-3}]
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: batch}
spec:
  template:
    node:
      metadata: {labels: {role: batch}}
      spec: {taints: [{key: batch, effect: NoSchedule}]}
      status: {allocatable: {cpu: 4, memory: 16Gi}}
