# A small web shop on the morning of a sale: two pools of nodes, a third that is empty, and pods that wait.
# It has the form of `kubectl get ... -o yaml`, without the fields that Stowage does not read.
---
apiVersion: v1
kind: Node
metadata:
  name: general-a1
  uid: general-a1
  labels: {kubernetes.io/hostname: general-a1, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: general}
status:
  allocatable: {cpu: 3920m, memory: 15Gi, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: general-a2
  uid: general-a2
  labels: {kubernetes.io/hostname: general-a2, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: general}
status:
  allocatable: {cpu: 3920m, memory: 15Gi, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: general-b1
  uid: general-b1
  labels: {kubernetes.io/hostname: general-b1, topology.kubernetes.io/zone: zone-b, eks.amazonaws.com/nodegroup: general}
status:
  allocatable: {cpu: 3920m, memory: 15Gi, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: general-c1
  uid: general-c1
  labels: {kubernetes.io/hostname: general-c1, topology.kubernetes.io/zone: zone-c, eks.amazonaws.com/nodegroup: general}
status:
  allocatable: {cpu: 3920m, memory: 15Gi, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: memory-a1
  uid: memory-a1
  labels: {kubernetes.io/hostname: memory-a1, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: memory}
status:
  allocatable: {cpu: 3920m, memory: 30Gi, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: memory-b1
  uid: memory-b1
  labels: {kubernetes.io/hostname: memory-b1, topology.kubernetes.io/zone: zone-b, eks.amazonaws.com/nodegroup: memory}
status:
  allocatable: {cpu: 3920m, memory: 30Gi, pods: "58"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: general}
spec: {minSize: 3, maxSize: 30, pricePerHour: 0.19}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: memory}
spec: {minSize: 1, maxSize: 10, pricePerHour: 0.25}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: large}
spec:
  maxSize: 10
  pricePerHour: 0.68
  template:
    node:
      metadata:
        labels: {topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: large}
      status:
        allocatable: {cpu: 15890m, memory: 30Gi, pods: "110"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {namespace: kube-system, name: logs, uid: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers:
      - name: logs
        image: example.com/logs:1
        resources: {requests: {cpu: 220m, memory: 256Mi}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: logs-general-a1
  uid: logs-general-a1
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: general-a1
  containers:
  - name: logs
    image: example.com/logs:1
    resources: {requests: {cpu: 220m, memory: 256Mi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: logs-general-a2
  uid: logs-general-a2
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: general-a2
  containers:
  - name: logs
    image: example.com/logs:1
    resources: {requests: {cpu: 220m, memory: 256Mi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: logs-general-b1
  uid: logs-general-b1
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: general-b1
  containers:
  - name: logs
    image: example.com/logs:1
    resources: {requests: {cpu: 220m, memory: 256Mi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: logs-general-c1
  uid: logs-general-c1
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: general-c1
  containers:
  - name: logs
    image: example.com/logs:1
    resources: {requests: {cpu: 220m, memory: 256Mi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: logs-memory-a1
  uid: logs-memory-a1
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: memory-a1
  containers:
  - name: logs
    image: example.com/logs:1
    resources: {requests: {cpu: 220m, memory: 256Mi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: logs-memory-b1
  uid: logs-memory-b1
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: memory-b1
  containers:
  - name: logs
    image: example.com/logs:1
    resources: {requests: {cpu: 220m, memory: 256Mi}}
status: {phase: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web, uid: web}
spec:
  replicas: 15
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: example.com/web:1
        resources: {requests: {cpu: 1500m, memory: 2Gi}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-1
  uid: web-1
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: general-a1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-2
  uid: web-2
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: general-a1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-3
  uid: web-3
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: general-a2
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-4
  uid: web-4
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: general-b1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-5
  uid: web-5
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: general-b1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-6
  uid: web-6
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: general-c1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-7
  uid: web-7
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: memory-a1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-8
  uid: web-8
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  nodeName: memory-b1
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-9
  uid: web-9
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-10
  uid: web-10
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-11
  uid: web-11
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-12
  uid: web-12
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-13
  uid: web-13
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-14
  uid: web-14
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: web-15
  uid: web-15
  labels: {app: web, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c, uid: web, controller: true}]
spec:
  containers:
  - name: web
    image: example.com/web:1
    resources: {requests: {cpu: 1500m, memory: 2Gi}}
status: {phase: Pending}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: api, uid: api}
spec:
  replicas: 4
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
      - name: api
        image: example.com/api:1
        resources: {requests: {cpu: 500m, memory: 1Gi}}
      topologySpreadConstraints:
      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: api-1
  uid: api-1
  labels: {app: api, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9c, uid: api, controller: true}]
spec:
  nodeName: general-a2
  containers:
  - name: api
    image: example.com/api:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
  topologySpreadConstraints:
  - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: api-2
  uid: api-2
  labels: {app: api, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9c, uid: api, controller: true}]
spec:
  nodeName: general-b1
  containers:
  - name: api
    image: example.com/api:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
  topologySpreadConstraints:
  - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: api-3
  uid: api-3
  labels: {app: api, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9c, uid: api, controller: true}]
spec:
  nodeName: general-c1
  containers:
  - name: api
    image: example.com/api:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
  topologySpreadConstraints:
  - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: api-4
  uid: api-4
  labels: {app: api, pod-template-hash: 7d4b9c}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9c, uid: api, controller: true}]
spec:
  containers:
  - name: api
    image: example.com/api:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
  topologySpreadConstraints:
  - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}}
status: {phase: Pending}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {namespace: shop, name: cache, uid: cache}
spec:
  replicas: 3
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers:
      - name: cache
        image: example.com/cache:1
        resources: {requests: {cpu: "1", memory: 20Gi}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: cache-0
  uid: cache-0
  labels: {app: cache}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, uid: cache, controller: true}]
spec:
  nodeName: memory-a1
  containers:
  - name: cache
    image: example.com/cache:1
    resources: {requests: {cpu: "1", memory: 20Gi}}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: cache-1
  uid: cache-1
  labels: {app: cache}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, uid: cache, controller: true}]
spec:
  nodeName: memory-b1
  containers:
  - name: cache
    image: example.com/cache:1
    resources: {requests: {cpu: "1", memory: 20Gi}}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: cache-2
  uid: cache-2
  labels: {app: cache}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, uid: cache, controller: true}]
spec:
  containers:
  - name: cache
    image: example.com/cache:1
    resources: {requests: {cpu: "1", memory: 20Gi}}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
status: {phase: Pending}
---
apiVersion: batch/v1
kind: Job
metadata: {namespace: batch, name: reindex, uid: reindex}
spec:
  parallelism: 1
  selector: {matchLabels: {app: reindex}}
  template:
    metadata: {labels: {app: reindex}}
    spec:
      containers:
      - name: reindex
        image: example.com/reindex:1
        resources: {requests: {cpu: "6", memory: 8Gi}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: batch
  name: reindex-1
  uid: reindex-1
  labels: {app: reindex}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: reindex, uid: reindex, controller: true}]
spec:
  containers:
  - name: reindex
    image: example.com/reindex:1
    resources: {requests: {cpu: "6", memory: 8Gi}}
status: {phase: Pending}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {namespace: shop, name: cache, uid: cache}
spec: {minAvailable: 2, selector: {matchLabels: {app: cache}}}
status: {disruptionsAllowed: 0, currentHealthy: 2, desiredHealthy: 2, expectedPods: 3}
