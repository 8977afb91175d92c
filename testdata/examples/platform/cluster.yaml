# A platform on a quiet day: three zones, a pool for applications, one for data and one with GPUs. No pod is pending.
# It has the form of `kubectl get ... -o yaml`, without the fields that Stowage does not read.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: apps-a1, uid: apps-a1, labels: {kubernetes.io/hostname: apps-a1, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: apps}}
  status: {allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: apps-a2, uid: apps-a2, labels: {kubernetes.io/hostname: apps-a2, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: apps}}
  status: {allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: apps-b1, uid: apps-b1, labels: {kubernetes.io/hostname: apps-b1, topology.kubernetes.io/zone: zone-b, eks.amazonaws.com/nodegroup: apps}}
  status: {allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: apps-b2, uid: apps-b2, labels: {kubernetes.io/hostname: apps-b2, topology.kubernetes.io/zone: zone-b, eks.amazonaws.com/nodegroup: apps}}
  status: {allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: apps-c1, uid: apps-c1, labels: {kubernetes.io/hostname: apps-c1, topology.kubernetes.io/zone: zone-c, eks.amazonaws.com/nodegroup: apps}}
  status: {allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: apps-c2, uid: apps-c2, labels: {kubernetes.io/hostname: apps-c2, topology.kubernetes.io/zone: zone-c, eks.amazonaws.com/nodegroup: apps}}
  status: {allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: data-a1, uid: data-a1, labels: {kubernetes.io/hostname: data-a1, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: data}}
  spec: {taints: [{key: data, effect: NoSchedule}]}
  status: {allocatable: {cpu: 3920m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: data-b1, uid: data-b1, labels: {kubernetes.io/hostname: data-b1, topology.kubernetes.io/zone: zone-b, eks.amazonaws.com/nodegroup: data}}
  spec: {taints: [{key: data, effect: NoSchedule}]}
  status: {allocatable: {cpu: 3920m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: data-c1, uid: data-c1, labels: {kubernetes.io/hostname: data-c1, topology.kubernetes.io/zone: zone-c, eks.amazonaws.com/nodegroup: data}}
  spec: {taints: [{key: data, effect: NoSchedule}]}
  status: {allocatable: {cpu: 3920m, memory: 30Gi, pods: "58"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-a1, uid: gpu-a1, labels: {kubernetes.io/hostname: gpu-a1, topology.kubernetes.io/zone: zone-a, eks.amazonaws.com/nodegroup: gpu}}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 47810m, memory: 184Gi, pods: "110", nvidia.com/gpu: "4"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-b1, uid: gpu-b1, labels: {kubernetes.io/hostname: gpu-b1, topology.kubernetes.io/zone: zone-b, eks.amazonaws.com/nodegroup: gpu}}
  spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
  status: {allocatable: {cpu: 47810m, memory: 184Gi, pods: "110", nvidia.com/gpu: "4"}}
- apiVersion: stowage.dev/v1
  kind: NodeGroup
  metadata: {name: apps}
  spec: {minSize: 3, maxSize: 30, pricePerHour: 0.38}
- apiVersion: stowage.dev/v1
  kind: NodeGroup
  metadata: {name: data}
  spec: {minSize: 3, maxSize: 6, pricePerHour: 0.25}
- apiVersion: stowage.dev/v1
  kind: NodeGroup
  metadata: {name: gpu}
  spec: {maxSize: 4, pricePerHour: 3.91}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {namespace: kube-system, name: logs, uid: logs}
  spec:
    selector: {matchLabels: {app: logs}}
    template:
      metadata: {labels: {app: logs}}
      spec: &logs
        containers: [{name: main, image: example.com/logs:1, resources: {requests: {cpu: 200m, memory: 256Mi}}}]
        tolerations: [{operator: Exists}]
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-apps-a1, uid: logs-apps-a1, labels: &logs-labels {app: logs}, ownerReferences: &logs-owner [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]}, spec: {<<: *logs, nodeName: apps-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-apps-a2, uid: logs-apps-a2, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: apps-a2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-apps-b1, uid: logs-apps-b1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: apps-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-apps-b2, uid: logs-apps-b2, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: apps-b2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-apps-c1, uid: logs-apps-c1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: apps-c1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-apps-c2, uid: logs-apps-c2, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: apps-c2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-data-a1, uid: logs-data-a1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: data-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-data-b1, uid: logs-data-b1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: data-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-data-c1, uid: logs-data-c1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: data-c1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-gpu-a1, uid: logs-gpu-a1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: gpu-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: kube-system, name: logs-gpu-b1, uid: logs-gpu-b1, labels: *logs-labels, ownerReferences: *logs-owner}, spec: {<<: *logs, nodeName: gpu-b1}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: shop, name: web, uid: web}
  spec:
    replicas: 12
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: &web
        containers: [{name: main, image: example.com/web:1, resources: {requests: {cpu: 1200m, memory: 2Gi}}}]
        topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-1, uid: web-1, labels: &web-labels {app: web, pod-template-hash: v1}, ownerReferences: &web-owner [{apiVersion: apps/v1, kind: ReplicaSet, name: web-v1, uid: web, controller: true}]}, spec: {<<: *web, nodeName: apps-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-2, uid: web-2, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-3, uid: web-3, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-c1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-4, uid: web-4, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-a2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-5, uid: web-5, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-b2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-6, uid: web-6, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-c2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-7, uid: web-7, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-8, uid: web-8, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-9, uid: web-9, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-c1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-10, uid: web-10, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-a2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-11, uid: web-11, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-b2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-12, uid: web-12, labels: *web-labels, ownerReferences: *web-owner}, spec: {<<: *web, nodeName: apps-c2}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: shop, name: api, uid: api}
  spec:
    replicas: 9
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec: &api
        containers: [{name: main, image: example.com/api:1, resources: {requests: {cpu: 1500m, memory: 3Gi}}}]
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-1, uid: api-1, labels: &api-labels {app: api, pod-template-hash: v1}, ownerReferences: &api-owner [{apiVersion: apps/v1, kind: ReplicaSet, name: api-v1, uid: api, controller: true}]}, spec: {<<: *api, nodeName: apps-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-2, uid: api-2, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-3, uid: api-3, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-c1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-4, uid: api-4, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-a2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-5, uid: api-5, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-b2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-6, uid: api-6, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-c2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-7, uid: api-7, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-8, uid: api-8, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: api-9, uid: api-9, labels: *api-labels, ownerReferences: *api-owner}, spec: {<<: *api, nodeName: apps-c1}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: shop, name: search, uid: search}
  spec:
    replicas: 4
    selector: {matchLabels: {app: search}}
    template:
      metadata: {labels: {app: search}}
      spec: &search
        containers: [{name: main, image: example.com/search:1, resources: {requests: {cpu: 500m, memory: 11Gi}}}]
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: search-1, uid: search-1, labels: &search-labels {app: search, pod-template-hash: v1}, ownerReferences: &search-owner [{apiVersion: apps/v1, kind: ReplicaSet, name: search-v1, uid: search, controller: true}]}, spec: {<<: *search, nodeName: apps-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: search-2, uid: search-2, labels: *search-labels, ownerReferences: *search-owner}, spec: {<<: *search, nodeName: apps-b1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: search-3, uid: search-3, labels: *search-labels, ownerReferences: *search-owner}, spec: {<<: *search, nodeName: apps-a2}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: search-4, uid: search-4, labels: *search-labels, ownerReferences: *search-owner}, spec: {<<: *search, nodeName: apps-b2}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {namespace: shop, name: db, uid: db}
  spec:
    replicas: 3
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec: &db
        containers: [{name: main, image: example.com/db:1, resources: {requests: {cpu: 3, memory: 24Gi}}}]
        nodeSelector: {eks.amazonaws.com/nodegroup: data}
        tolerations: [{key: data, operator: Exists}]
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: db-0, uid: db-0, labels: &db-labels {app: db}, ownerReferences: &db-owner [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db, controller: true}]}, spec: {<<: *db, nodeName: data-a1, volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-0}}]}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: db-1, uid: db-1, labels: *db-labels, ownerReferences: *db-owner}, spec: {<<: *db, nodeName: data-b1, volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-1}}]}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: db-2, uid: db-2, labels: *db-labels, ownerReferences: *db-owner}, spec: {<<: *db, nodeName: data-c1, volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-2}}]}}
- apiVersion: batch/v1
  kind: Job
  metadata: {namespace: ml, name: embed, uid: embed}
  spec:
    parallelism: 2
    selector: {matchLabels: {app: embed}}
    template:
      metadata: {labels: {app: embed}}
      spec: &embed
        containers: [{name: main, image: example.com/embed:1, resources: {requests: {cpu: "8", memory: 32Gi}, limits: {nvidia.com/gpu: "1"}}}]
        tolerations: [{key: nvidia.com/gpu, operator: Exists}]
- {apiVersion: v1, kind: Pod, metadata: {namespace: ml, name: embed-1, uid: embed-1, labels: &embed-labels {app: embed}, ownerReferences: &embed-owner [{apiVersion: batch/v1, kind: Job, name: embed, uid: embed, controller: true}]}, spec: {<<: *embed, nodeName: gpu-a1}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: ml, name: embed-2, uid: embed-2, labels: *embed-labels, ownerReferences: *embed-owner}, spec: {<<: *embed, nodeName: gpu-b1}}
- apiVersion: v1
  kind: Pod
  metadata: {namespace: shop, name: debug, uid: debug}
  spec: {nodeName: apps-a2, containers: [{name: main, image: example.com/shell:1, resources: {requests: {cpu: 100m, memory: 128Mi}}}]}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: shop, name: data-db-0, uid: data-db-0, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {volumeName: disk-0, accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk-0, uid: disk-0}
  spec:
    capacity: {storage: 100Gi}
    accessModes: [ReadWriteOnce]
    claimRef: {namespace: shop, name: data-db-0}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}]}]}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: shop, name: data-db-1, uid: data-db-1, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {volumeName: disk-1, accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk-1, uid: disk-1}
  spec:
    capacity: {storage: 100Gi}
    accessModes: [ReadWriteOnce]
    claimRef: {namespace: shop, name: data-db-1}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-b]}]}]}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {namespace: shop, name: data-db-2, uid: data-db-2, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {volumeName: disk-2, accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk-2, uid: disk-2}
  spec:
    capacity: {storage: 100Gi}
    accessModes: [ReadWriteOnce]
    claimRef: {namespace: shop, name: data-db-2}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-c]}]}]}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {namespace: shop, name: web, uid: web-budget}
  spec: {maxUnavailable: 50%, selector: {matchLabels: {app: web}}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {namespace: shop, name: db, uid: db-budget}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: db}}}
