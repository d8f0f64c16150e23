apiVersion: apps/v1
kind: Deployment
metadata:
  name: landlord-engine
spec:
  selector:
    matchLabels: {app: landlord-engine}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: landlord-engine}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # A Service called landlord would otherwise set LANDLORD_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: landlord-engine}
      containers:
        - name: engine
          image: landlord-war
          args: [serve]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: landlord, key: redis-password}
            - name: LANDLORD_REDIS
              value: redis://:$(REDIS_PASSWORD)@landlord-redis:6379
            - name: LANDLORD_METRICS_PORT
              value: "9464"
            - name: LANDLORD_BOT_SERVICE
              value: landlord-bots:50052
            - name: LANDLORD_ADMIN_KEY
              valueFrom:
                secretKeyRef: {name: landlord, key: admin-key, optional: true}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            grpc: {port: 50051, service: liveness}
            periodSeconds: 1
            failureThreshold: 60
          # Only readiness depends on the store, because a restart would not bring Redis back.
          readinessProbe:
            grpc: {port: 50051}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            grpc: {port: 50051, service: liveness}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Waits until the pod has left the Service, so that its clients reconnect to other pods.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: landlord
spec:
  selector: {app: landlord-engine}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: landlord-engine
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: landlord-engine}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    # An engine uses one core, and needs spare capacity for the streams of an engine that dies.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
  behavior:
    scaleDown:
      policies:
        - {type: Pods, value: 1, periodSeconds: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: landlord-engine
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: landlord-engine}
