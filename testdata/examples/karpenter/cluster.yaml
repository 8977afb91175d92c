# A small cluster that Karpenter runs. Its one node is full.
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general, uid: general}
spec:
  limits: {cpu: "64"}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
      - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}
      - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}
      - {key: kubernetes.io/arch, operator: In, values: [amd64]}
      - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu, uid: gpu}
spec:
  limits: {nvidia.com/gpu: "2"}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
      requirements:
      - {key: karpenter.k8s.aws/instance-family, operator: In, values: [g5, g6]}
      - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default, uid: default}
spec:
  amiSelectorTerms: [{alias: al2023@latest}]
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi}}]
status:
  subnets:
  - {id: subnet-a, zone: us-east-1a, zoneID: use1-az4}
  - {id: subnet-b, zone: us-east-1b, zoneID: use1-az6}
  - {id: subnet-c, zone: us-east-1c, zoneID: use1-az1}
---
apiVersion: v1
kind: Node
metadata:
  name: general-1
  uid: general-1
  labels:
    karpenter.sh/nodepool: general
    karpenter.sh/capacity-type: on-demand
    karpenter.sh/initialized: "true"
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m6i.large
    topology.kubernetes.io/zone: us-east-1a
status:
  capacity: {cpu: "2", memory: 7724Mi, ephemeral-storage: 100Gi, pods: "29"}
  allocatable: {cpu: 1930m, memory: 7050Mi, ephemeral-storage: 89Gi, pods: "29"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: kube-system, uid: logs}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      tolerations: [{operator: Exists}]
      containers: [{name: logs, image: example.com/logs:1, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: logs-1
  namespace: kube-system
  uid: logs-1
  labels: {app: logs}
  ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: logs, controller: true}]
spec:
  nodeName: general-1
  tolerations: [{operator: Exists}]
  containers: [{name: logs, image: example.com/logs:1, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  namespace: shop
  uid: db-0
  labels: {app: db}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db, controller: true}]
spec:
  nodeName: general-1
  containers: [{name: db, image: example.com/db:1, resources: {requests: {cpu: 1500m, memory: 6Gi}}}]
status: {phase: Running}
