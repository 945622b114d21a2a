"""Merges each day's snapshot of the customers. See docs/guides/airflow.md.

The workers need HIVE_MERGE_URL, and HIVE_MERGE_JAR unless the database has permanent functions.
"""

import json
import subprocess
from datetime import datetime, timedelta, timezone

from airflow.exceptions import AirflowFailException
from airflow.providers.smtp.notifications.smtp import SmtpNotifier
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG

COMMAND = "/opt/hive-merge/scripts/hive-merge"
LEDGER = "hdfs:///apps/ledger"
ON_CALL = "data-team@example.com"

REFUSED = 3
# Another attempt can succeed after these refusals. After any other, it would be refused again.
PASSING = {"MERGE_CONFLICT", "MERGE_LOCK_TIMEOUT", "MERGE_STEP_IN_DOUBT", "MERGE_BAD_LEDGER"}


def merge(logical_date: datetime) -> object:
    """Returns the counts, which Airflow keeps as the task's XCom."""
    day = logical_date.astimezone(timezone.utc).date()
    flags = {
        "target": "dw.customer",
        "source": f"stg.customer_{day:%Y%m%d}",
        "snapshot": "true",
        "as-of": day.isoformat(),
        # A backfill then puts its day between the days that are loaded already.
        "late": "restate",
        # A retry and a cleared task have the same token, so a completed merge is skipped.
        "run": f"merge_customer-{day}",
        "ledger": LEDGER,
    }
    command = [COMMAND, "run", "--json", *(f"--{name}={value}" for name, value in flags.items())]
    ended = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    answer = json.loads(ended.stdout or "{}")
    if ended.returncode == 0:
        return answer
    error = answer.get("error", {"message": f"hive-merge ended with {ended.returncode}."})
    if ended.returncode == REFUSED and error["code"] not in PASSING:
        raise AirflowFailException(error["message"])
    raise RuntimeError(error["message"])


with DAG(
    "merge_customer",
    schedule="@daily",
    start_date=datetime(2026, 1, 1, tzinfo=timezone.utc),
    catchup=False,
    max_active_runs=1,
):
    PythonOperator(
        task_id="merge",
        python_callable=merge,
        retries=3,
        retry_delay=timedelta(minutes=5),
        on_failure_callback=SmtpNotifier(
            to=ON_CALL,
            from_email=ON_CALL,
            subject="The merge into dw.customer for {{ ds }} has failed",
            html_content="{{ exception | e }}",
        ),
    )
