# An EKS cluster that has kept the size of a busier time: three node groups, with a forgotten pod on one node.
---
apiVersion: v1
kind: Node
metadata:
  name: apps-a1
  uid: apps-a1
  labels: {kubernetes.io/hostname: apps-a1, eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1a}
status: {allocatable: {cpu: 7910m, memory: 29317Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: apps-b1
  uid: apps-b1
  labels: {kubernetes.io/hostname: apps-b1, eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1b}
status: {allocatable: {cpu: 7910m, memory: 29317Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: apps-c1
  uid: apps-c1
  labels: {kubernetes.io/hostname: apps-c1, eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1c}
status: {allocatable: {cpu: 7910m, memory: 29317Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: apps-a2
  uid: apps-a2
  labels: {kubernetes.io/hostname: apps-a2, eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1a}
status: {allocatable: {cpu: 7910m, memory: 29317Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: apps-b2
  uid: apps-b2
  labels: {kubernetes.io/hostname: apps-b2, eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1b}
status: {allocatable: {cpu: 7910m, memory: 29317Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: apps-c2
  uid: apps-c2
  labels: {kubernetes.io/hostname: apps-c2, eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1c}
status: {allocatable: {cpu: 7910m, memory: 29317Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: data-a1
  uid: data-a1
  labels: {kubernetes.io/hostname: data-a1, eks.amazonaws.com/nodegroup: data, node.kubernetes.io/instance-type: r5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1a}
spec: {taints: [{key: data, effect: NoSchedule}]}
status: {allocatable: {cpu: 7910m, memory: 59628Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: data-b1
  uid: data-b1
  labels: {kubernetes.io/hostname: data-b1, eks.amazonaws.com/nodegroup: data, node.kubernetes.io/instance-type: r5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1b}
spec: {taints: [{key: data, effect: NoSchedule}]}
status: {allocatable: {cpu: 7910m, memory: 59628Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: data-c1
  uid: data-c1
  labels: {kubernetes.io/hostname: data-c1, eks.amazonaws.com/nodegroup: data, node.kubernetes.io/instance-type: r5.2xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1c}
spec: {taints: [{key: data, effect: NoSchedule}]}
status: {allocatable: {cpu: 7910m, memory: 59628Mi, pods: "58"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Node
metadata:
  name: batch-a1
  uid: batch-a1
  labels: {kubernetes.io/hostname: batch-a1, eks.amazonaws.com/nodegroup: batch, node.kubernetes.io/instance-type: c5.9xlarge,
    kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/region: us-east-1, topology.kubernetes.io/zone: us-east-1a}
spec: {taints: [{key: batch, effect: NoSchedule}]}
status: {allocatable: {cpu: 35840m, memory: 65269Mi, pods: "234"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: PodList
items:
- metadata: &meta {name: web-1, uid: web-1, namespace: shop, labels: {app: web},
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]}
  spec: &spec {nodeName: apps-a1, containers: [{name: web, image: example.com/web:1, resources: {requests: {cpu: 1, memory: 2Gi}}}],
    topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]}
  status: &status {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {metadata: {<<: *meta, name: web-2, uid: web-2}, spec: {<<: *spec, nodeName: apps-b1}, status: *status}
- {metadata: {<<: *meta, name: web-3, uid: web-3}, spec: {<<: *spec, nodeName: apps-c1}, status: *status}
- {metadata: {<<: *meta, name: web-4, uid: web-4}, spec: {<<: *spec, nodeName: apps-a2}, status: *status}
- {metadata: {<<: *meta, name: web-5, uid: web-5}, spec: {<<: *spec, nodeName: apps-b2}, status: *status}
- {metadata: {<<: *meta, name: web-6, uid: web-6}, spec: {<<: *spec, nodeName: apps-c2}, status: *status}
- {metadata: {<<: *meta, name: web-7, uid: web-7}, spec: {<<: *spec, nodeName: apps-a1}, status: *status}
- {metadata: {<<: *meta, name: web-8, uid: web-8}, spec: {<<: *spec, nodeName: apps-b1}, status: *status}
- {metadata: {<<: *meta, name: web-9, uid: web-9}, spec: {<<: *spec, nodeName: apps-c1}, status: *status}
---
apiVersion: v1
kind: PodList
items:
- metadata: &meta {name: api-1, uid: api-1, namespace: shop, labels: {app: api},
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api, uid: api, controller: true}]}
  spec: &spec {nodeName: apps-a1, containers: [{name: api, image: example.com/api:1, resources: {requests: {cpu: 1500m, memory: 4Gi}}}]}
  status: &status {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {metadata: {<<: *meta, name: api-2, uid: api-2}, spec: {<<: *spec, nodeName: apps-b1}, status: *status}
- {metadata: {<<: *meta, name: api-3, uid: api-3}, spec: {<<: *spec, nodeName: apps-c1}, status: *status}
- {metadata: {<<: *meta, name: api-4, uid: api-4}, spec: {<<: *spec, nodeName: apps-a2}, status: *status}
- {metadata: {<<: *meta, name: api-5, uid: api-5}, spec: {<<: *spec, nodeName: apps-b2}, status: *status}
---
apiVersion: v1
kind: PodList
items:
- metadata: &meta {name: cart-1, uid: cart-1, namespace: shop, labels: {app: cart},
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cart, uid: cart, controller: true}]}
  spec: &spec {nodeName: apps-a1, containers: [{name: cart, image: example.com/cart:1, resources: {requests: {cpu: 500m, memory: 1Gi}}}]}
  status: &status {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {metadata: {<<: *meta, name: cart-2, uid: cart-2}, spec: {<<: *spec, nodeName: apps-b1}, status: *status}
- {metadata: {<<: *meta, name: cart-3, uid: cart-3}, spec: {<<: *spec, nodeName: apps-c1}, status: *status}
- {metadata: {<<: *meta, name: cart-4, uid: cart-4}, spec: {<<: *spec, nodeName: apps-a2}, status: *status}
---
apiVersion: v1
kind: PodList
items:
- metadata: &meta {name: exporter-1, uid: exporter-1, namespace: monitoring, labels: {app: exporter},
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: exporter, uid: exporter, controller: true}]}
  spec: &spec {nodeName: apps-b1, containers: [{name: exporter, image: example.com/exporter:1}]}
  status: &status {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {metadata: {<<: *meta, name: exporter-2, uid: exporter-2}, spec: {<<: *spec, nodeName: apps-c1}, status: *status}
---
apiVersion: v1
kind: PodList
items:
- metadata: {name: debug, uid: debug, namespace: shop, labels: {app: debug}}
  spec: {nodeName: apps-a1, containers: [{name: debug, image: example.com/debug:1, resources: {requests: {cpu: 250m, memory: 512Mi}}}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: PodList
items:
- metadata: &meta {name: search-1, uid: search-1, namespace: data, labels: {app: search},
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: search, uid: search, controller: true}]}
  spec: &spec {nodeName: data-a1, containers: [{name: search, image: example.com/search:1, resources: {requests: {cpu: 2, memory: 24Gi}}}],
    nodeSelector: {eks.amazonaws.com/nodegroup: data}, tolerations: [{key: data, operator: Exists}],
    topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: search}}}]}
  status: &status {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {metadata: {<<: *meta, name: search-2, uid: search-2}, spec: {<<: *spec, nodeName: data-b1}, status: *status}
- {metadata: {<<: *meta, name: search-3, uid: search-3}, spec: {<<: *spec, nodeName: data-c1}, status: *status}
---
apiVersion: v1
kind: PodList
items:
- metadata: &meta {name: render-1, uid: render-1, namespace: reports, labels: {app: render},
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: render, uid: render, controller: true}]}
  spec: &spec {nodeName: batch-a1, containers: [{name: render, image: example.com/render:1, resources: {requests: {cpu: 2, memory: 3Gi}}}],
    nodeSelector: {eks.amazonaws.com/nodegroup: batch}, tolerations: [{key: batch, operator: Exists}]}
  status: &status {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {metadata: {<<: *meta, name: render-2, uid: render-2}, spec: {<<: *spec, nodeName: batch-a1}, status: *status}
- {metadata: {<<: *meta, name: render-3, uid: render-3}, spec: {<<: *spec, nodeName: batch-a1}, status: *status}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: search, namespace: data}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: search}}}
