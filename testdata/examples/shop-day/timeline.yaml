# The day of the sale, for the cluster in ../shop. Second 0 is six in the morning.
apiVersion: stowage.dev/v1
kind: Timeline
metadata: {name: sale}
spec:
  events:
  # The sale opens at nine, peaks over lunch, and fades in the evening.
  - at: 3h
    apply:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {namespace: shop, name: web}
      spec: &spec
        replicas: 30
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - name: web
              image: example.com/web:1
              resources: {requests: {cpu: 1500m, memory: 2Gi}}
  - {at: 6h, apply: [{<<: *web, spec: {<<: *spec, replicas: 60}}]}
  - {at: 9h, apply: [{<<: *web, spec: {<<: *spec, replicas: 35}}]}
  - {at: 15h, apply: [{<<: *web, spec: {<<: *spec, replicas: 8}}]}

  # A node fails at the worst moment.
  - {at: 7h, delete: [{kind: Node, name: general-b1}]}

  # After midnight, 24 batches of invoices take 20 minutes each, six at a time.
  - at: 19h
    apply:
    - apiVersion: batch/v1
      kind: Job
      metadata: {namespace: shop, name: invoices}
      spec:
        parallelism: 6
        completions: 24
        template:
          metadata:
            annotations: {stowage.dev/run-time: 20m}
          spec:
            restartPolicy: Never
            containers:
            - name: invoices
              image: example.com/invoices:1
              resources: {requests: {cpu: "3", memory: 4Gi}}
