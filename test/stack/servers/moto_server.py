"""moto with its Step Functions interpreter on, and mended where the pipeline would notice.

The interpreter sends every task to localhost:$MOTO_PORT.
"""

import base64
import copy
import functools
import json
import logging
import threading

from moto.core.config import default_user_config
from moto.stepfunctions.parser.asl.utils import boto_client

default_user_config["stepfunctions"] = {"execute_state_machine": True}
logging.getLogger("werkzeug").setLevel(logging.WARNING)
# Each failed state is logged with the whole parsed machine.
logging.getLogger("moto.stepfunctions.parser.asl.component.eval_component").disabled = True

# A new client for each task is slow, and boto3 cannot make two at once.
# This comes before the imports below, which take their own reference to the function.
making, make_client = threading.Lock(), functools.cache(boto_client.boto_client_for)


def shared_client(region, service, state_credentials=None):
    with making:
        return make_client(region, service)


boto_client.boto_client_for = shared_client

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from moto.core.responses import EmptyResult
from moto.dynamodb.models.table import Table
from moto.events.models import events_backends
from moto.kms.responses import KmsResponse
from moto.server import main
from moto.sqs.models import Queue, SQSBackend
from moto.stepfunctions.models import StateMachine
from moto.stepfunctions.parser.asl.eval.callback.callback import CallbackEndpoint
from moto.stepfunctions.parser.backend.execution import BaseExecutionWorkerCommunication
from moto.stepfunctions.parser.models import StepFunctionsParserBackend
from moto.stepfunctions.responses import StepFunctionResponse

# StartExecution deep-copies the machine with its live executions, and so fails from the second call on.
StateMachine.__deepcopy__ = lambda self, memo: copy.copy(self)

# A heartbeat for a live task that has no heartbeat timer is answered as if its token were dead.
notify_heartbeat = CallbackEndpoint.notify_heartbeat
CallbackEndpoint.notify_heartbeat = lambda self: notify_heartbeat(self) or self.get_outcome() is None


def send_task_failure(self):
    """Keep the cause, which moto drops."""
    self.stepfunction_backend.send_task_failure(*map(self._get_param, ["taskToken", "error", "cause"]))
    return EmptyResult()


def terminated(self):
    """Tell EventBridge that an execution has ended, as AWS does."""
    self._reflect_execution_status()
    e = self.execution
    detail = {
        "executionArn": e.exec_arn,
        "stateMachineArn": e.state_machine_arn,
        "name": e.name,
        "status": e.status,
        "startDate": int(e.start_date.timestamp() * 1000),
        "stopDate": int(e.stop_date.timestamp() * 1000),
        "input": e.execution_input,
        "error": e.error,
        "cause": e.cause,
    }
    event = {
        "Source": "aws.states",
        "DetailType": "Step Functions Execution Status Change",
        "Resources": [e.exec_arn],
        "Detail": json.dumps(detail),
    }
    events_backends[e.account_id][e.region_name].put_events([event])


def sign(self):
    """Sign with a P-256 key, without hashing a digest again as moto does."""
    key = self.kms_backend.describe_key(self._get_param("KeyId"))
    digest = utils.Prehashed(hashes.SHA256()) if self._get_param("MessageType") == "DIGEST" else hashes.SHA256()
    signature = key.private_key.private_key.sign(self._get_param("Message"), ec.ECDSA(digest))
    return json.dumps({"KeyId": key.arn, "Signature": base64.b64encode(signature).decode(), "SigningAlgorithm": "ECDSA_SHA_256"})


change_visibility, released = SQSBackend.change_message_visibility, set()


def change_message_visibility(self, queue_name, receipt_handle, visibility_timeout):
    """Keep a delivery released once the poller has cut its timeout short. A launcher's hold may arrive after it was killed."""
    if receipt_handle not in released:
        change_visibility(self, queue_name, receipt_handle, visibility_timeout)
    if int(visibility_timeout) <= 1:
        released.add(receipt_handle)


def lock(kind, name, lock_of):
    """Make a method atomic, as it is on AWS. moto serves each request on a thread of its own."""
    method = getattr(kind, name)

    def locked(self, *args, **options):
        with lock_of(self, *args, **options):
            return method(self, *args, **options)

    setattr(kind, name, locked)


executions, tables = threading.RLock(), threading.RLock()
# Otherwise two starts under one name may both succeed.
lock(StepFunctionsParserBackend, "start_execution", lambda *_, **__: executions)
# Otherwise a deletion may drop a message that is sent meanwhile. A long poll lets go of the lock while it waits.
lock(Queue, "delete_message", lambda queue, *_: queue._messages_lock)
lock(SQSBackend, "receive_message", lambda sqs, name, *_: sqs.get_queue(name)._messages_lock)
SQSBackend.change_message_visibility = change_message_visibility
lock(SQSBackend, "change_message_visibility", lambda sqs, queue_name, *_, **__: sqs.get_queue(queue_name)._messages_lock)
# Otherwise a query fails if an item is added meanwhile.
for method in ("all_items", "get_item", "put_item", "delete_item"):
    lock(Table, method, lambda *_, **__: tables)

BaseExecutionWorkerCommunication.terminated = terminated
KmsResponse.sign = sign
StepFunctionResponse.send_task_failure = send_task_failure
main()
