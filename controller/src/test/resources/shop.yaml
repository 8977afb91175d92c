# Every place where "hunter2" stands is one that a dump must leave out.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {example.com/note: hunter2}
spec:
  replicas: 8
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: {example.com/token: hunter2}
    spec:
      initContainers:
      - {name: migrate, image: app, command: [migrate, hunter2]}
      containers:
      - name: main
        image: app
        args: [--password=hunter2]
        env: [{name: PASSWORD, value: hunter2}]
        readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: hunter2}]}}
        lifecycle: {preStop: {exec: {command: [logout, hunter2]}}}
        resources: {requests: {cpu: 1500m}}
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: web}}
        matchLabelKeys: [pod-template-hash]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      containers:
      - {name: main, image: app, env: [{name: KEY, value: hunter2}], resources: {requests: {cpu: 200m}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 0 0 1 1 *
  suspend: true
  jobTemplate:
    metadata: {annotations: {example.com/note: hunter2}}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: app, command: [backup, hunter2]}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: disk.example.com
parameters: {password: hunter2}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu}
spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: no-device}
spec:
  containers: [{name: main, image: app}]
  resourceClaims: [{name: gpu, resourceClaimName: gpu}]
---
apiVersion: v1
kind: Pod
metadata: {name: no-volume}
spec:
  containers: [{name: main, image: app}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: absent}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pinned
  annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
spec:
  nodeSelector: {kubernetes.io/hostname: n1}
  containers: [{name: main, image: app}]
  volumes: [{name: keys, csi: {driver: keys.example.com, volumeAttributes: {key: hunter2}}}]
