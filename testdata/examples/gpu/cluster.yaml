# A made-up GPU cluster. One node with eight large GPUs runs two training pods, which leave one GPU free in each
# NUMA zone. Two jobs wait: "finetune" needs pairs of large GPUs in one zone, and "sweep" takes any single GPU.
#
#   ./stowage explain testdata/examples/gpu/cluster.yaml
#   ./stowage estimate testdata/examples/gpu/cluster.yaml

# The node groups. New "large" nodes are modelled on the member; "small" has none yet, so it declares a template.
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: large}
spec:
  maxSize: 8
  pricePerHour: 24.00
  members: {example.com/pool: large}
---
apiVersion: stowage.dev/v1
kind: NodeGroup
metadata: {name: small}
spec:
  maxSize: 20
  pricePerHour: 1.90
  members: {example.com/pool: small}
  template:
    node:
      metadata: {labels: {example.com/pool: small}}
      status: {allocatable: {cpu: "15", memory: 60Gi, pods: "110"}}
    resourceSlices:
    - spec:
        driver: gpu.example.com
        pool: {name: local}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}, numa: {int: 0}}, capacity: {memory: {value: 24Gi}}}
        - {name: gpu-1, attributes: {model: {string: small}, numa: {int: 1}}, capacity: {memory: {value: 24Gi}}}
---
# The classes and the templates that jobs claim from.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors:
  - cel: {expression: 'device.driver == "gpu.example.com"'}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: large-gpu}
spec:
  selectors:
  - cel: {expression: 'device.driver == "gpu.example.com"'}
  - cel: {expression: 'device.capacity["gpu.example.com"].memory.isGreaterThan(quantity("40Gi"))'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: any-gpu, namespace: ml}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: large-gpu-pair, namespace: ml}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: large-gpu, count: 2}}]
      constraints: [{matchAttribute: gpu.example.com/numa}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: three-large-gpus, namespace: ml}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: large-gpu, count: 3}}]
---
# What runs today.
apiVersion: v1
kind: Node
metadata:
  name: large-1
  uid: node-large-1
  labels: {kubernetes.io/hostname: large-1, example.com/pool: large}
status:
  allocatable: {cpu: "95", memory: 700Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: large-1-gpus, uid: slice-large-1}
spec:
  driver: gpu.example.com
  nodeName: large-1
  pool: {name: large-1, generation: 1, resourceSliceCount: 1}
  devices:
  - {name: gpu-0, attributes: {model: {string: large}, numa: {int: 0}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-1, attributes: {model: {string: large}, numa: {int: 0}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-2, attributes: {model: {string: large}, numa: {int: 0}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-3, attributes: {model: {string: large}, numa: {int: 0}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-4, attributes: {model: {string: large}, numa: {int: 1}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-5, attributes: {model: {string: large}, numa: {int: 1}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-6, attributes: {model: {string: large}, numa: {int: 1}}, capacity: {memory: {value: 80Gi}}}
  - {name: gpu-7, attributes: {model: {string: large}, numa: {int: 1}}, capacity: {memory: {value: 80Gi}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: pretrain-0
  namespace: ml
  uid: pod-pretrain-0
  labels: {job-name: pretrain}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: pretrain, uid: job-pretrain, controller: true}]
spec:
  nodeName: large-1
  containers:
  - {name: trainer, image: example.com/trainer:1, resources: {requests: {cpu: "12", memory: 96Gi}, claims: [{name: gpu}]}}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: three-large-gpus}]
status:
  phase: Running
  resourceClaimStatuses: [{name: gpu, resourceClaimName: pretrain-0-gpu}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: pretrain-0-gpu
  namespace: ml
  uid: claim-pretrain-0
  ownerReferences: [{apiVersion: v1, kind: Pod, name: pretrain-0, uid: pod-pretrain-0, controller: true}]
spec:
  devices:
    requests: [{name: gpu, exactly: {deviceClassName: large-gpu, count: 3}}]
status:
  reservedFor: [{resource: pods, name: pretrain-0, uid: pod-pretrain-0}]
  allocation:
    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [large-1]}]}]}
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: large-1, device: gpu-0}
      - {request: gpu, driver: gpu.example.com, pool: large-1, device: gpu-1}
      - {request: gpu, driver: gpu.example.com, pool: large-1, device: gpu-2}
---
apiVersion: v1
kind: Pod
metadata:
  name: pretrain-1
  namespace: ml
  uid: pod-pretrain-1
  labels: {job-name: pretrain}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: pretrain, uid: job-pretrain, controller: true}]
spec:
  nodeName: large-1
  containers:
  - {name: trainer, image: example.com/trainer:1, resources: {requests: {cpu: "12", memory: 96Gi}, claims: [{name: gpu}]}}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: three-large-gpus}]
status:
  phase: Running
  resourceClaimStatuses: [{name: gpu, resourceClaimName: pretrain-1-gpu}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: pretrain-1-gpu
  namespace: ml
  uid: claim-pretrain-1
  ownerReferences: [{apiVersion: v1, kind: Pod, name: pretrain-1, uid: pod-pretrain-1, controller: true}]
spec:
  devices:
    requests: [{name: gpu, exactly: {deviceClassName: large-gpu, count: 3}}]
status:
  reservedFor: [{resource: pods, name: pretrain-1, uid: pod-pretrain-1}]
  allocation:
    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [large-1]}]}]}
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: large-1, device: gpu-4}
      - {request: gpu, driver: gpu.example.com, pool: large-1, device: gpu-5}
      - {request: gpu, driver: gpu.example.com, pool: large-1, device: gpu-6}
---
# What waits. These have no uid, so they are manifests and become pending pods.
apiVersion: batch/v1
kind: Job
metadata: {name: finetune, namespace: ml}
spec:
  parallelism: 6
  completions: 6
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: trainer, image: example.com/trainer:1, resources: {requests: {cpu: "8", memory: 48Gi}, claims: [{name: gpu}]}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: large-gpu-pair}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: sweep, namespace: ml}
spec:
  parallelism: 10
  completions: 10
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: trainer, image: example.com/trainer:1, resources: {requests: {cpu: "4", memory: 16Gi}, claims: [{name: gpu}]}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: any-gpu}]
