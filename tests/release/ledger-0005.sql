BEGIN TRANSACTION;
CREATE TABLE meclear_aliases (
	scope TEXT NOT NULL, 
	alias TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, alias)
);
INSERT INTO "meclear_aliases" VALUES('ana','5cf5dcee-9e00-4fc0-9a7d-de3f7f6d561d','ans_8d7dee42236a4c99a321');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c617-132b-7099-9ead-4021f1f68bc2-0','ans_8d7dee42236a4c99a321');
INSERT INTO "meclear_aliases" VALUES('ana','403ffdcbea090ec32c1a5c2171fa4ea3','ans_440f1b820ca94784844f');
INSERT INTO "meclear_aliases" VALUES('ana','lc_7d81e1fc-aec7-4838-a114-4cbca8d6440d','ans_8d7dee42236a4c99a321');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c617-1358-718c-8ef7-995447cc1db2-0','ans_8d7dee42236a4c99a321');
INSERT INTO "meclear_aliases" VALUES('ana','9e7cc44de579ec24bdfe7e460c4035d1','ans_8d7dee42236a4c99a321');
INSERT INTO "meclear_aliases" VALUES('ana','40f0156f-8dbd-4ece-9e24-1c5094465d22','ans_6a704ac5195247f9abdc');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c617-138d-7642-927e-f50d935756f5-0','ans_6a704ac5195247f9abdc');
INSERT INTO "meclear_aliases" VALUES('ana','11793c17e35541e7c1682fa39fcfe3de','ans_0580db0cd8274a2abcf4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_16d79ccc-19fa-4a41-b2d2-e244d7555785','ans_6a704ac5195247f9abdc');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2c617-13b3-725b-ba7c-2a3838b4580d-0','ans_6a704ac5195247f9abdc');
INSERT INTO "meclear_aliases" VALUES('ana','28ad43c8c2fb8703a75f0f3649bb98fd','ans_6a704ac5195247f9abdc');
INSERT INTO "meclear_aliases" VALUES('bo','ccd2f123-786d-435b-8a27-33225531c003','ans_de0b4f534e524fb3bab6');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2c617-1563-75dd-9d94-1e8772674097-0','ans_de0b4f534e524fb3bab6');
INSERT INTO "meclear_aliases" VALUES('bo','cb672b3db6db656b32600b303a3cfbf6','ans_1a2487a2d93a4d5786a3');
INSERT INTO "meclear_aliases" VALUES('bo','lc_9b60f30b-08f4-47ac-9e21-935441cd01e4','ans_de0b4f534e524fb3bab6');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2c617-1593-752c-a51f-0ec5b5199e57-0','ans_de0b4f534e524fb3bab6');
INSERT INTO "meclear_aliases" VALUES('bo','cd62b512063034c1b30a9b2cbc5e3086','ans_de0b4f534e524fb3bab6');
CREATE TABLE meclear_amendments (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	correction TEXT NOT NULL, 
	body TEXT NOT NULL, 
	taken_back_by TEXT, 
	lifted TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_amendments" VALUES('ana','cor_6630fb69bc7f4c3d9bd5-1','cor_6630fb69bc7f4c3d9bd5','{"id":"cor_6630fb69bc7f4c3d9bd5-1","denied":"User lives in Paris","fact":"3b9132115de9e6d0c8576131c73cbf27","cuts":{"f2be43858b45124291d190be0fcb6768":[[0,19,"",""]],"3ca159a4bece27b7bab3c3afb5e85eae":[[0,15,null,""]]},"ids":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef","80eb3110-9891-464f-b7ce-634fe4336fe8"],"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T08:35:30.894756Z"}',NULL,NULL,'2026-12-30 08:35:30.894756');
INSERT INTO "meclear_amendments" VALUES('di','cor_c420c6e9a6ff4048a9da-1','cor_c420c6e9a6ff4048a9da','{"id":"cor_c420c6e9a6ff4048a9da-1","denied":"User lives in Paris","fact":"d0aef3127efcfda2cd4e60fb13b2cea0","cuts":{"3c83161c547546ebfd0b0f3fbf6cbbee":[[0,19,"",""]]},"ids":["b1ce21bc-14d9-4ace-bde7-11cd01f6a251"],"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T08:35:32.029716Z"}',NULL,NULL,'2026-12-30 08:35:32.029716');
CREATE TABLE meclear_answers (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	thread TEXT, 
	final BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	exchange TEXT NOT NULL, 
	request TEXT, 
	body TEXT, 
	created_at DATETIME NOT NULL, expires_at DATETIME, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_answers" VALUES('ana','ans_440f1b820ca94784844f','t1',0,'kept','dae523d64a734929c2206e6938830cc6','4916397e1ceb566e4174deda22bc4020','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"f2be43858b45124291d190be0fcb6768","place":"block","label":"On 30 December 2026: "},{"key":"3ca159a4bece27b7bab3c3afb5e85eae","place":"block","label":"On 30 December 2026: "},{"key":"a0b158bf7979b1fa2474cc96aa05447b","place":"block","label":"On 30 December 2026: "},{"key":"e1d2a7567de37cc730057f4bcddc5820","place":"block","label":"On 30 December 2026: "},{"key":"6988da6648df62b193d38a72dab65948","place":"block","label":"On 30 December 2026: "}],"days":[[0,"30 December 2026"]],"trail":{"slots":[0,0,0,0,0],"days":[[0,"30 December 2026"]],"edits":"f0207c68dcf435fd17870c9b1920eaac","sealed":1,"limits":[],"as_of":"2026-12-30T08:35:30.702050+00:00","reader":"5 None","lossy":false}}','2026-12-30 08:35:30.741697',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_8d7dee42236a4c99a321','t1',1,'kept','9426c29a03fee7773ebe99261ff5706b','ab1239b4cf7ef32f0c77adfde74f280e','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"f2be43858b45124291d190be0fcb6768","place":"block","label":"On 30 December 2026: "},{"key":"3ca159a4bece27b7bab3c3afb5e85eae","place":"block","label":"On 30 December 2026: "},{"key":"a0b158bf7979b1fa2474cc96aa05447b","place":"block","label":"On 30 December 2026: "},{"key":"e1d2a7567de37cc730057f4bcddc5820","place":"block","label":"On 30 December 2026: "},{"key":"6988da6648df62b193d38a72dab65948","place":"block","label":"On 30 December 2026: "}],"days":[[0,"30 December 2026"]],"trail":{"slots":[0,0,0,0,0],"days":[[0,"30 December 2026"]],"edits":"f0207c68dcf435fd17870c9b1920eaac","sealed":2,"limits":[],"as_of":"2026-12-30T08:35:30.763517+00:00","reader":"5 None","lossy":false}}','2026-12-30 08:35:30.786193',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_0580db0cd8274a2abcf4','t2',0,'kept','dae523d64a734929c2206e6938830cc6','4916397e1ceb566e4174deda22bc4020','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"f2be43858b45124291d190be0fcb6768","place":"block","label":"On 30 December 2026: "},{"key":"3ca159a4bece27b7bab3c3afb5e85eae","place":"block","label":"On 30 December 2026: "},{"key":"a0b158bf7979b1fa2474cc96aa05447b","place":"block","label":"On 30 December 2026: "},{"key":"e1d2a7567de37cc730057f4bcddc5820","place":"block","label":"On 30 December 2026: "},{"key":"6988da6648df62b193d38a72dab65948","place":"block","label":"On 30 December 2026: "}],"days":[[0,"30 December 2026"]],"trail":{"slots":[0,0,0,0,0],"days":[[0,"30 December 2026"]],"edits":"f0207c68dcf435fd17870c9b1920eaac","sealed":1,"limits":[],"as_of":"2026-12-30T08:35:30.820044+00:00","reader":"5 None","lossy":false}}','2026-12-30 08:35:30.837747',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_6a704ac5195247f9abdc','t2',1,'kept','9426c29a03fee7773ebe99261ff5706b','ab1239b4cf7ef32f0c77adfde74f280e','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"f2be43858b45124291d190be0fcb6768","place":"block","label":"On 30 December 2026: "},{"key":"3ca159a4bece27b7bab3c3afb5e85eae","place":"block","label":"On 30 December 2026: "},{"key":"a0b158bf7979b1fa2474cc96aa05447b","place":"block","label":"On 30 December 2026: "},{"key":"e1d2a7567de37cc730057f4bcddc5820","place":"block","label":"On 30 December 2026: "},{"key":"6988da6648df62b193d38a72dab65948","place":"block","label":"On 30 December 2026: "}],"days":[[0,"30 December 2026"]],"trail":{"slots":[0,0,0,0,0],"days":[[0,"30 December 2026"]],"edits":"f0207c68dcf435fd17870c9b1920eaac","sealed":2,"limits":[],"as_of":"2026-12-30T08:35:30.858677+00:00","reader":"5 None","lossy":false}}','2026-12-30 08:35:30.868600',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_1a2487a2d93a4d5786a3','t3',0,'kept','1b0b9c6d1a949e7f251d533cd91f85be','6c0ad7b15d7804b78e889d437059f3f2','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"6ecc3c81b52d543ad48780b1bbfeaea7","place":"block","label":"On 30 December 2026: "},{"key":"d25a51e1b59cb677b070353442d31040","place":"block","label":"On 30 December 2026: "},{"key":"e87079bbcb6288653363086f51a5cdf1","place":"block","label":"On 30 December 2026: "},{"key":"6d4bb83540fbbb1a3e4eb48a946ce173","place":"block","label":"On 30 December 2026: "}],"days":[[0,"30 December 2026"]],"trail":{"slots":[0,0,0,0],"days":[[0,"30 December 2026"]],"edits":"15778687392282418fd6f37dab232adb","sealed":1,"limits":[],"as_of":"2026-12-30T08:35:31.272663+00:00","reader":"5 None","lossy":false}}','2026-12-30 08:35:31.300271',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_de0b4f534e524fb3bab6','t3',1,'kept','2a301c0d69c564c8dd0e0123cad4a16f','215438ddb59b40d40847ed1192998d0d','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"6ecc3c81b52d543ad48780b1bbfeaea7","place":"block","label":"On 30 December 2026: "},{"key":"d25a51e1b59cb677b070353442d31040","place":"block","label":"On 30 December 2026: "},{"key":"e87079bbcb6288653363086f51a5cdf1","place":"block","label":"On 30 December 2026: "},{"key":"6d4bb83540fbbb1a3e4eb48a946ce173","place":"block","label":"On 30 December 2026: "}],"days":[[0,"30 December 2026"]],"trail":{"slots":[0,0,0,0],"days":[[0,"30 December 2026"]],"edits":"15778687392282418fd6f37dab232adb","sealed":2,"limits":[],"as_of":"2026-12-30T08:35:31.330886+00:00","reader":"5 None","lossy":false}}','2026-12-30 08:35:31.347964',NULL);
CREATE TABLE meclear_audits (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	judge TEXT NOT NULL, 
	PRIMARY KEY (scope, "key", judge)
);
INSERT INTO "meclear_audits" VALUES('ana','f2be43858b45124291d190be0fcb6768','read by words');
INSERT INTO "meclear_audits" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','read by words');
INSERT INTO "meclear_audits" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','read by words');
INSERT INTO "meclear_audits" VALUES('ana','6988da6648df62b193d38a72dab65948','read by words');
INSERT INTO "meclear_audits" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','read by words');
INSERT INTO "meclear_audits" VALUES('ana','f2be43858b45124291d190be0fcb6768','cor_6630fb69bc7f4c3d9bd5-1');
INSERT INTO "meclear_audits" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','cor_6630fb69bc7f4c3d9bd5-1');
INSERT INTO "meclear_audits" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','cor_6630fb69bc7f4c3d9bd5-1');
INSERT INTO "meclear_audits" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','cor_6630fb69bc7f4c3d9bd5-1');
INSERT INTO "meclear_audits" VALUES('ana','6988da6648df62b193d38a72dab65948','cor_6630fb69bc7f4c3d9bd5-1');
INSERT INTO "meclear_audits" VALUES('bo','6ecc3c81b52d543ad48780b1bbfeaea7','read by words');
INSERT INTO "meclear_audits" VALUES('bo','d25a51e1b59cb677b070353442d31040','read by words');
INSERT INTO "meclear_audits" VALUES('bo','e87079bbcb6288653363086f51a5cdf1','read by words');
INSERT INTO "meclear_audits" VALUES('bo','6d4bb83540fbbb1a3e4eb48a946ce173','read by words');
INSERT INTO "meclear_audits" VALUES('cy','e64f3119f1b0ed05c5f8e6cda9bcd0a0','read by words');
INSERT INTO "meclear_audits" VALUES('cy','b9a187ba69e94ef577e88a14d5580d52','read by words');
INSERT INTO "meclear_audits" VALUES('cy','17151a23ea1970817f7e329aa4f19975','read by words');
INSERT INTO "meclear_audits" VALUES('di','3c83161c547546ebfd0b0f3fbf6cbbee','read by words');
INSERT INTO "meclear_audits" VALUES('di','3c83161c547546ebfd0b0f3fbf6cbbee','cor_c420c6e9a6ff4048a9da-1');
CREATE TABLE meclear_corrections (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	signal TEXT, 
	status TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	due_at DATETIME, 
	expires_at DATETIME, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_corrections" VALUES('ana','cor_6630fb69bc7f4c3d9bd5',NULL,'applied','{"said":{"text":"No, I moved to Oslo.","conversation":[],"answers":["ans_8d7dee42236a4c99a321"],"author":null,"thread":"t1","purpose":null,"meant":false},"goal":"applied","amendments":[{"id":"cor_6630fb69bc7f4c3d9bd5-1","denied":"User lives in Paris","fact":"3b9132115de9e6d0c8576131c73cbf27","cuts":{"f2be43858b45124291d190be0fcb6768":[[0,19,"",""]],"3ca159a4bece27b7bab3c3afb5e85eae":[[0,15,null,""]]},"ids":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef","80eb3110-9891-464f-b7ce-634fe4336fe8"],"withdrawn":{"9426c29a03fee7773ebe99261ff5706b":[[0,17,null,""],[0,17,null,""]]},"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T08:35:30.894756Z"}],"earlier":{"3ca159a4bece27b7bab3c3afb5e85eae":[],"f2be43858b45124291d190be0fcb6768":[]},"read":["f2be43858b45124291d190be0fcb6768","3ca159a4bece27b7bab3c3afb5e85eae","a0b158bf7979b1fa2474cc96aa05447b","e1d2a7567de37cc730057f4bcddc5820","6988da6648df62b193d38a72dab65948"],"taken_back":[],"emptied":[],"unexplained":false,"answer_id":"ans_8d7dee42236a4c99a321","repair_id":"rep_beb2b1caceaa431a9268","repeats":null,"attempts":0,"calls":0,"tokens":0,"digest":null,"id":"cor_6630fb69bc7f4c3d9bd5","created_at":"2026-12-30T08:35:30.894756Z"}','2026-12-30 08:35:30.894756',NULL,NULL);
INSERT INTO "meclear_corrections" VALUES('di','cor_c420c6e9a6ff4048a9da','00ee2bbff9712a7344f11c18b5db6ce5','applied','{"said":{"text":"I moved to Oslo.","conversation":[],"answers":[],"author":null,"thread":null,"purpose":null,"meant":true},"goal":"applied","amendments":[{"id":"cor_c420c6e9a6ff4048a9da-1","denied":"User lives in Paris","fact":"d0aef3127efcfda2cd4e60fb13b2cea0","cuts":{"3c83161c547546ebfd0b0f3fbf6cbbee":[[0,19,"",""]]},"ids":["b1ce21bc-14d9-4ace-bde7-11cd01f6a251"],"withdrawn":{},"about":[],"forget":false,"personal":true,"author":null,"created_at":"2026-12-30T08:35:32.029716Z"}],"earlier":{"3c83161c547546ebfd0b0f3fbf6cbbee":[]},"read":["3c83161c547546ebfd0b0f3fbf6cbbee"],"taken_back":[],"emptied":[],"unexplained":false,"answer_id":null,"repair_id":null,"repeats":null,"attempts":0,"calls":0,"tokens":0,"digest":null,"id":"cor_c420c6e9a6ff4048a9da","created_at":"2026-12-30T08:35:32.029716Z"}','2026-12-30 08:35:32.029716',NULL,NULL);
CREATE TABLE meclear_edges (
	scope TEXT NOT NULL, 
	parent TEXT NOT NULL, 
	child TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	PRIMARY KEY (scope, parent, child, kind)
);
INSERT INTO "meclear_edges" VALUES('ana','f2be43858b45124291d190be0fcb6768','3ca159a4bece27b7bab3c3afb5e85eae','derived');
INSERT INTO "meclear_edges" VALUES('ana','f2be43858b45124291d190be0fcb6768','ans_440f1b820ca94784844f','shown');
INSERT INTO "meclear_edges" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','ans_440f1b820ca94784844f','shown');
INSERT INTO "meclear_edges" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','ans_440f1b820ca94784844f','shown');
INSERT INTO "meclear_edges" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','ans_440f1b820ca94784844f','shown');
INSERT INTO "meclear_edges" VALUES('ana','6988da6648df62b193d38a72dab65948','ans_440f1b820ca94784844f','shown');
INSERT INTO "meclear_edges" VALUES('ana','f2be43858b45124291d190be0fcb6768','ans_8d7dee42236a4c99a321','shown');
INSERT INTO "meclear_edges" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','ans_8d7dee42236a4c99a321','shown');
INSERT INTO "meclear_edges" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','ans_8d7dee42236a4c99a321','shown');
INSERT INTO "meclear_edges" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','ans_8d7dee42236a4c99a321','shown');
INSERT INTO "meclear_edges" VALUES('ana','6988da6648df62b193d38a72dab65948','ans_8d7dee42236a4c99a321','shown');
INSERT INTO "meclear_edges" VALUES('ana','f2be43858b45124291d190be0fcb6768','ans_0580db0cd8274a2abcf4','shown');
INSERT INTO "meclear_edges" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','ans_0580db0cd8274a2abcf4','shown');
INSERT INTO "meclear_edges" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','ans_0580db0cd8274a2abcf4','shown');
INSERT INTO "meclear_edges" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','ans_0580db0cd8274a2abcf4','shown');
INSERT INTO "meclear_edges" VALUES('ana','6988da6648df62b193d38a72dab65948','ans_0580db0cd8274a2abcf4','shown');
INSERT INTO "meclear_edges" VALUES('ana','f2be43858b45124291d190be0fcb6768','ans_6a704ac5195247f9abdc','shown');
INSERT INTO "meclear_edges" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','ans_6a704ac5195247f9abdc','shown');
INSERT INTO "meclear_edges" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','ans_6a704ac5195247f9abdc','shown');
INSERT INTO "meclear_edges" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','ans_6a704ac5195247f9abdc','shown');
INSERT INTO "meclear_edges" VALUES('ana','6988da6648df62b193d38a72dab65948','ans_6a704ac5195247f9abdc','shown');
INSERT INTO "meclear_edges" VALUES('bo','6ecc3c81b52d543ad48780b1bbfeaea7','ans_1a2487a2d93a4d5786a3','shown');
INSERT INTO "meclear_edges" VALUES('bo','d25a51e1b59cb677b070353442d31040','ans_1a2487a2d93a4d5786a3','shown');
INSERT INTO "meclear_edges" VALUES('bo','e87079bbcb6288653363086f51a5cdf1','ans_1a2487a2d93a4d5786a3','shown');
INSERT INTO "meclear_edges" VALUES('bo','6d4bb83540fbbb1a3e4eb48a946ce173','ans_1a2487a2d93a4d5786a3','shown');
INSERT INTO "meclear_edges" VALUES('bo','6ecc3c81b52d543ad48780b1bbfeaea7','ans_de0b4f534e524fb3bab6','shown');
INSERT INTO "meclear_edges" VALUES('bo','d25a51e1b59cb677b070353442d31040','ans_de0b4f534e524fb3bab6','shown');
INSERT INTO "meclear_edges" VALUES('bo','e87079bbcb6288653363086f51a5cdf1','ans_de0b4f534e524fb3bab6','shown');
INSERT INTO "meclear_edges" VALUES('bo','6d4bb83540fbbb1a3e4eb48a946ce173','ans_de0b4f534e524fb3bab6','shown');
CREATE TABLE meclear_erasures (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	open BOOLEAN NOT NULL, 
	receipt TEXT NOT NULL, 
	work TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_erasures" VALUES('cy','era_678753b29e6649ff8dd7',0,'{"id":"era_678753b29e6649ff8dd7","scope":"cy","created_at":"2026-12-30T08:35:31.728518+00:00","checked_at":"2026-12-30T08:35:31.791952+00:00","erased":["7e48eedf-d794-4342-afdd-ea7aac58e0ea"],"kept":[],"rebuilt":[],"whole_scope":false,"surfaces":[{"name":"memories","status":"erased","detail":"Rows and their vectors."},{"name":"ledger","status":"erased","detail":"Texts, answer records, replays, corrections and verdicts."},{"name":"checkpoints","status":"erased","detail":"Every checkpoint and write of the scope''s threads (0)."},{"name":"sqlite files","status":"erased","detail":"No free pages or WAL in ledger.db."}],"out_of_reach":[{"name":"source turns","status":"out_of_reach","detail":"Unknown for 1 of the memories, so only words could find them."},{"name":"traces and logs","status":"out_of_reach","detail":"What was sent to a tracer or a model''s provider."},{"name":"backups","status":"out_of_reach","detail":"Copies of the files, and disk blocks that were freed."},{"name":"memory of processes","status":"out_of_reach","detail":"A process may hold the text until it ends."}],"mentions":0,"trimmed":[],"complete":true}','{"keys":["f9efa9713342050ee313a5c3c8702577"],"marks":{"roots":[[["5ec46aded236","779f09bbd69b","a3763c53433c","fc5533c25b95"],["5ec46aded236","a3763c53433c"],true,false,false,false]],"copies":[[["5ec46aded236","779f09bbd69b","a3763c53433c","fc5533c25b95"],["5ec46aded236","a3763c53433c"],true,false,false,false]],"words":[],"codes":["809b3eeb73b1"],"fields":[],"named":[],"verbatim":["f214ba3d84b24e9c"],"passages":[],"messages":[],"explained":[],"spared":[],"quotes":{}},"summaries":[],"suspects":[],"doubtful":[],"sharing":0,"missing":[],"tried":["InMemorySaver 1"],"shared":[],"absent":false,"retry":false,"rests":{},"unlisted":false,"untraced":1,"foreign":[]}','2026-12-30 08:35:31.728518');
CREATE TABLE meclear_events (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_events" VALUES('ana','evt_68e413b120b34a68b294','written','{"memory":"a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"}','2026-12-30 08:35:30.472385');
INSERT INTO "meclear_events" VALUES('ana','evt_beca855266dd4fbeb783','written','{"memory":"e1a120f5-7713-49c6-9ef3-1cf4070c9114"}','2026-12-30 08:35:30.549284');
INSERT INTO "meclear_events" VALUES('ana','evt_3f0c292d3c3243ccbb86','written','{"memory":"dd492c8e-97f1-4bc6-b21d-e40f9601c8d6"}','2026-12-30 08:35:30.580638');
INSERT INTO "meclear_events" VALUES('ana','evt_ad473e71f5d24109ba76','written','{"memory":"7bc867ac-3536-4c5e-be60-842f77ddff40"}','2026-12-30 08:35:30.607845');
INSERT INTO "meclear_events" VALUES('ana','evt_2ea89af8a6594d12b1aa','written','{"memory":"80eb3110-9891-464f-b7ce-634fe4336fe8"}','2026-12-30 08:35:30.659387');
INSERT INTO "meclear_events" VALUES('ana','evt_396e47d133f54445b01e','correction.proposed','{"correction":"cor_6630fb69bc7f4c3d9bd5","cuts":2}','2026-12-30 08:35:30.998266');
INSERT INTO "meclear_events" VALUES('ana','evt_90fd20abceee40cc8260','repair.proposed','{"repair":"rep_beb2b1caceaa431a9268","answer":"ans_8d7dee42236a4c99a321","correction":"cor_6630fb69bc7f4c3d9bd5"}','2026-12-30 08:35:31.000271');
INSERT INTO "meclear_events" VALUES('ana','evt_e48c6998b78c4e13a818','correction.applied','{"correction":"cor_6630fb69bc7f4c3d9bd5","cuts":2}','2026-12-30 08:35:31.028049');
INSERT INTO "meclear_events" VALUES('ana','evt_714bb4d9714b443c88b1','repair.applied','{"repair":"rep_beb2b1caceaa431a9268","answer":"ans_8d7dee42236a4c99a321","correction":"cor_6630fb69bc7f4c3d9bd5"}','2026-12-30 08:35:31.038055');
INSERT INTO "meclear_events" VALUES('ana','evt_5036c82232384237b14c','repair.proposed','{"repair":"rep_43c038d0f44141fa9b17","answer":"ans_6a704ac5195247f9abdc","correction":null}','2026-12-30 08:35:31.149267');
INSERT INTO "meclear_events" VALUES('bo','evt_fb60ceed8c694cdcaed4','written','{"memory":"052a4b28-8ee3-46ff-8e97-2ceac86771e6"}','2026-12-30 08:35:31.166496');
INSERT INTO "meclear_events" VALUES('bo','evt_b039f64aa6e34efe9436','written','{"memory":"a2712d49-9ad6-42a9-9736-0724c87c45ae"}','2026-12-30 08:35:31.180432');
INSERT INTO "meclear_events" VALUES('bo','evt_9f885765f899402e846f','written','{"memory":"44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e"}','2026-12-30 08:35:31.212334');
INSERT INTO "meclear_events" VALUES('bo','evt_a9964f88ae034889825f','written','{"memory":"d3a48f4e-2a75-4bef-9219-f1c98e756985"}','2026-12-30 08:35:31.239727');
INSERT INTO "meclear_events" VALUES('bo','evt_5bfbe6c1c1a0403bb3d2','repair.proposed','{"repair":"rep_008f4f345f59450ba925","answer":"ans_de0b4f534e524fb3bab6","correction":null}','2026-12-30 08:35:31.428692');
INSERT INTO "meclear_events" VALUES('bo','evt_98104047b2614b82bdbb','repair.applied','{"repair":"rep_008f4f345f59450ba925","answer":"ans_de0b4f534e524fb3bab6","correction":null}','2026-12-30 08:35:31.457414');
INSERT INTO "meclear_events" VALUES('cy','evt_f11dc643eb674c258dee','written','{"memory":"c578ed2c-09fe-415f-b1ee-32cb4db870c2"}','2026-12-30 08:35:31.500617');
INSERT INTO "meclear_events" VALUES('cy','evt_4b65eed451654a6abdcc','written','{"memory":"35b877e3-46e3-4542-9c81-7c331c05062b"}','2026-12-30 08:35:31.557506');
INSERT INTO "meclear_events" VALUES('cy','evt_435557a5645849468eff','flagged','{"memories":["c578ed2c-09fe-415f-b1ee-32cb4db870c2"]}','2026-12-30 08:35:31.583132');
INSERT INTO "meclear_events" VALUES('cy','evt_49d451ac3dcc4fc6880a','written','{"memory":"456d4840-a468-4a25-93c8-8808b46d2dd7"}','2026-12-30 08:35:31.601213');
INSERT INTO "meclear_events" VALUES('cy','evt_7f451779860f45adac4e','written','{"memory":"7e48eedf-d794-4342-afdd-ea7aac58e0ea"}','2026-12-30 08:35:31.636631');
INSERT INTO "meclear_events" VALUES('cy','evt_d2cbce2d3d9045748ff6','erased','{"erasure":"era_678753b29e6649ff8dd7","memories":["7e48eedf-d794-4342-afdd-ea7aac58e0ea"]}','2026-12-30 08:35:31.770459');
INSERT INTO "meclear_events" VALUES('di','evt_502d721af70a4ecda48a','written','{"memory":"b1ce21bc-14d9-4ace-bde7-11cd01f6a251"}','2026-12-30 08:35:32.008027');
INSERT INTO "meclear_events" VALUES('di','evt_3ec11698e9de4333a76f','correction.proposed','{"correction":"cor_c420c6e9a6ff4048a9da","cuts":1}','2026-12-30 08:35:32.068597');
INSERT INTO "meclear_events" VALUES('di','evt_bde10719f76344a784b2','correction.applied','{"correction":"cor_c420c6e9a6ff4048a9da","cuts":1}','2026-12-30 08:35:32.079571');
INSERT INTO "meclear_events" VALUES('ana','use_2026123008','usage','{"seconds":0.059197227000368,"turns":2,"calls":9}','2026-12-30 08:00:00.000000');
INSERT INTO "meclear_events" VALUES('bo','use_2026123008','usage','{"seconds":0.056685872999878484,"turns":1,"calls":4}','2026-12-30 08:00:00.000000');
CREATE TABLE meclear_findings (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	rival TEXT NOT NULL, 
	created_at DATETIME NOT NULL, detail TEXT, 
	PRIMARY KEY (scope, subject, kind, rival)
);
INSERT INTO "meclear_findings" VALUES('cy','e64f3119f1b0ed05c5f8e6cda9bcd0a0','superseded','b9a187ba69e94ef577e88a14d5580d52','2026-12-30 08:35:31.572099',NULL);
CREATE TABLE meclear_hold_marks (
	scope TEXT NOT NULL, 
	mark TEXT NOT NULL, 
	PRIMARY KEY (scope)
);
CREATE TABLE meclear_holds (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT, 
	until DATETIME, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, cause, origin)
);
INSERT INTO "meclear_holds" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','cor_6630fb69bc7f4c3d9bd5','cor_6630fb69bc7f4c3d9bd5-1','quarantined',NULL,NULL,'2026-12-30 08:35:31.027624');
INSERT INTO "meclear_holds" VALUES('ana','f2be43858b45124291d190be0fcb6768','cor_6630fb69bc7f4c3d9bd5','cor_6630fb69bc7f4c3d9bd5-1','quarantined',NULL,NULL,'2026-12-30 08:35:31.027797');
INSERT INTO "meclear_holds" VALUES('ana','9426c29a03fee7773ebe99261ff5706b','cor_6630fb69bc7f4c3d9bd5','cor_6630fb69bc7f4c3d9bd5-1','withdrawn','{"spans":[[0,17,null,""],[0,17,null,""]]}',NULL,'2026-12-30 08:35:31.027843');
INSERT INTO "meclear_holds" VALUES('bo','6ecc3c81b52d543ad48780b1bbfeaea7','rep_008f4f345f59450ba925','6ecc3c81b52d543ad48780b1bbfeaea7','suppressed','{"words":["d8ad64d8297a"],"asks":["where"],"spans":null}','2126-12-06 08:35:31.439781','2026-12-30 08:35:31.453958');
INSERT INTO "meclear_holds" VALUES('bo','2a301c0d69c564c8dd0e0123cad4a16f','rep_008f4f345f59450ba925','6ecc3c81b52d543ad48780b1bbfeaea7','withdrawn',NULL,'2126-12-06 08:35:31.439781','2026-12-30 08:35:31.454166');
INSERT INTO "meclear_holds" VALUES('bo','2a301c0d69c564c8dd0e0123cad4a16f','rep_008f4f345f59450ba925','ans_de0b4f534e524fb3bab6','withdrawn',NULL,NULL,'2026-12-30 08:35:31.454242');
INSERT INTO "meclear_holds" VALUES('cy','f9efa9713342050ee313a5c3c8702577','era_678753b29e6649ff8dd7','f9efa9713342050ee313a5c3c8702577','erased',NULL,NULL,'2026-12-30 08:35:31.748451');
INSERT INTO "meclear_holds" VALUES('di','3c83161c547546ebfd0b0f3fbf6cbbee','cor_c420c6e9a6ff4048a9da','cor_c420c6e9a6ff4048a9da-1','cut','{"spans":[[0,19,"",""]]}',NULL,'2026-12-30 08:35:32.079145');
CREATE TABLE meclear_jobs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	arguments TEXT, 
	attempts INTEGER NOT NULL, 
	result TEXT, 
	error TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_jobs" VALUES('bo','job_078ef9347b4b438c88f7','repair','done',NULL,1,'rep_008f4f345f59450ba925',NULL,'2026-12-30 08:35:31.359441');
CREATE TABLE meclear_parts (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_parts" VALUES('ana','ebdad163695d03a298e4af2dd171b81e','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('ana','0173084157c4115d2978b7b2c64c076a','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('ana','4916397e1ceb566e4174deda22bc4020','["ebdad163695d03a298e4af2dd171b81e","0173084157c4115d2978b7b2c64c076a"]');
INSERT INTO "meclear_parts" VALUES('ana','20616ec753450dce279999dc0dc26d7e','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('ana','9bf80a2acd1d86e5af548b1ea3704997','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('ana','7ca57e134b58ce8bc44d1e5796e6c36c','["20616ec753450dce279999dc0dc26d7e","9bf80a2acd1d86e5af548b1ea3704997"]');
INSERT INTO "meclear_parts" VALUES('ana','ab1239b4cf7ef32f0c77adfde74f280e','["4916397e1ceb566e4174deda22bc4020","7ca57e134b58ce8bc44d1e5796e6c36c"]');
INSERT INTO "meclear_parts" VALUES('bo','0a86514d719420369be4e8a1158873c5','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('bo','5e59e2b669f232eec041afb3a75a13f3','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('bo','6c0ad7b15d7804b78e889d437059f3f2','["0a86514d719420369be4e8a1158873c5","5e59e2b669f232eec041afb3a75a13f3"]');
INSERT INTO "meclear_parts" VALUES('bo','19e33d60dd902d61f53dc290ed7d7c14','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('bo','300e4bb81a9f6ab56c9f20a4b68ca04a','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('bo','0f3f5b1db45e928b2adf77ee72d51e80','["0a86514d719420369be4e8a1158873c5","5e59e2b669f232eec041afb3a75a13f3","19e33d60dd902d61f53dc290ed7d7c14"]');
INSERT INTO "meclear_parts" VALUES('bo','3b58ceb178dbd90f294483c7a4d37bf3','["300e4bb81a9f6ab56c9f20a4b68ca04a"]');
INSERT INTO "meclear_parts" VALUES('bo','215438ddb59b40d40847ed1192998d0d','["0f3f5b1db45e928b2adf77ee72d51e80","3b58ceb178dbd90f294483c7a4d37bf3"]');
CREATE TABLE meclear_repairs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	signal TEXT, 
	status TEXT NOT NULL, 
	body TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_repairs" VALUES('ana','rep_beb2b1caceaa431a9268','ans_8d7dee42236a4c99a321','ddeb0d36e7aa8f8f83614368ea219b86','applied','{"repair":{"answer_id":"ans_8d7dee42236a4c99a321","status":"applied","diagnosis":{"verdict":"recovered","cleared":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"blamed":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"refuted":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"answer":"You live in Oslo.","structure":"single","scores":{"a9e7e17d-31ac-44e6-9e66-bea5e461a5ef":2.8559077809798272,"80eb3110-9891-464f-b7ce-634fe4336fe8":0.6296296296296297,"e1a120f5-7713-49c6-9ef3-1cf4070c9114":0.24390243902439024,"dd492c8e-97f1-4bc6-b21d-e40f9601c8d6":0.47619047619047616,"7bc867ac-3536-4c5e-be60-842f77ddff40":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef","80eb3110-9891-464f-b7ce-634fe4336fe8","e1a120f5-7713-49c6-9ef3-1cf4070c9114","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6","7bc867ac-3536-4c5e-be60-842f77ddff40"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["80eb3110-9891-464f-b7ce-634fe4336fe8","e1a120f5-7713-49c6-9ef3-1cf4070c9114","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6","7bc867ac-3536-4c5e-be60-842f77ddff40"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["80eb3110-9891-464f-b7ce-634fe4336fe8","e1a120f5-7713-49c6-9ef3-1cf4070c9114","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6","7bc867ac-3536-4c5e-be60-842f77ddff40"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null,"parts":{}},"action":"auto","correction":"No, I moved to Oslo.","reference":null,"followups":[],"quarantined":["80eb3110-9891-464f-b7ce-634fe4336fe8","a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":"cor_6630fb69bc7f4c3d9bd5-1","answer":"You live in Oslo.","verified":true,"replays":5,"id":"rep_beb2b1caceaa431a9268","created_at":"2026-12-30T08:35:30.983480Z","cut":[],"correction_id":"cor_6630fb69bc7f4c3d9bd5"},"plan":{"keys":{"a9e7e17d-31ac-44e6-9e66-bea5e461a5ef":"f2be43858b45124291d190be0fcb6768","80eb3110-9891-464f-b7ce-634fe4336fe8":"3ca159a4bece27b7bab3c3afb5e85eae","e1a120f5-7713-49c6-9ef3-1cf4070c9114":"a0b158bf7979b1fa2474cc96aa05447b","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6":"e1d2a7567de37cc730057f4bcddc5820","7bc867ac-3536-4c5e-be60-842f77ddff40":"6988da6648df62b193d38a72dab65948"},"quarantine":[],"suppress":[],"repeats":{},"spans":{},"store_correction":false,"stored_key":null}}','2026-12-30 08:35:30.983480');
INSERT INTO "meclear_repairs" VALUES('ana','rep_43c038d0f44141fa9b17','ans_6a704ac5195247f9abdc','893c449369f169dd1c894ade40ffa50e','proposed','{"repair":{"answer_id":"ans_6a704ac5195247f9abdc","status":"proposed","diagnosis":{"verdict":"recovered","cleared":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"blamed":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"refuted":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"answer":"You live in Oslo.","structure":"single","scores":{"a9e7e17d-31ac-44e6-9e66-bea5e461a5ef":2.8559077809798272,"80eb3110-9891-464f-b7ce-634fe4336fe8":0.6296296296296297,"e1a120f5-7713-49c6-9ef3-1cf4070c9114":0.24390243902439024,"dd492c8e-97f1-4bc6-b21d-e40f9601c8d6":0.47619047619047616,"7bc867ac-3536-4c5e-be60-842f77ddff40":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef","80eb3110-9891-464f-b7ce-634fe4336fe8","e1a120f5-7713-49c6-9ef3-1cf4070c9114","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6","7bc867ac-3536-4c5e-be60-842f77ddff40"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["80eb3110-9891-464f-b7ce-634fe4336fe8","e1a120f5-7713-49c6-9ef3-1cf4070c9114","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6","7bc867ac-3536-4c5e-be60-842f77ddff40"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["80eb3110-9891-464f-b7ce-634fe4336fe8","e1a120f5-7713-49c6-9ef3-1cf4070c9114","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6","7bc867ac-3536-4c5e-be60-842f77ddff40"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null,"parts":{}},"action":"auto","correction":null,"reference":"Oslo","followups":[],"quarantined":["80eb3110-9891-464f-b7ce-634fe4336fe8","a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":null,"verified":false,"replays":4,"id":"rep_43c038d0f44141fa9b17","created_at":"2026-12-30T08:35:31.140525Z","cut":[],"correction_id":null},"plan":{"keys":{"a9e7e17d-31ac-44e6-9e66-bea5e461a5ef":"f2be43858b45124291d190be0fcb6768","80eb3110-9891-464f-b7ce-634fe4336fe8":"3ca159a4bece27b7bab3c3afb5e85eae","e1a120f5-7713-49c6-9ef3-1cf4070c9114":"a0b158bf7979b1fa2474cc96aa05447b","dd492c8e-97f1-4bc6-b21d-e40f9601c8d6":"e1d2a7567de37cc730057f4bcddc5820","7bc867ac-3536-4c5e-be60-842f77ddff40":"6988da6648df62b193d38a72dab65948"},"quarantine":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"],"suppress":[],"repeats":{},"spans":{},"store_correction":false,"stored_key":null}}','2026-12-30 08:35:31.140525');
INSERT INTO "meclear_repairs" VALUES('bo','rep_008f4f345f59450ba925','ans_de0b4f534e524fb3bab6','17f90ba70ddb1b06f69a97bc9d988842','applied','{"repair":{"answer_id":"ans_de0b4f534e524fb3bab6","status":"applied","diagnosis":{"verdict":"unverified","cleared":[],"blamed":["052a4b28-8ee3-46ff-8e97-2ceac86771e6"],"refuted":[],"answer":"You live in Oslo.","structure":"single","scores":{"052a4b28-8ee3-46ff-8e97-2ceac86771e6":1.855072463768116,"a2712d49-9ad6-42a9-9736-0724c87c45ae":0.47619047619047616,"44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e":0.47619047619047616,"d3a48f4e-2a75-4bef-9219-f1c98e756985":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["052a4b28-8ee3-46ff-8e97-2ceac86771e6","a2712d49-9ad6-42a9-9736-0724c87c45ae","44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e","d3a48f4e-2a75-4bef-9219-f1c98e756985"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["a2712d49-9ad6-42a9-9736-0724c87c45ae","44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e","d3a48f4e-2a75-4bef-9219-f1c98e756985"],"answer":"You live in Oslo.","outcome":"other"},{"shown":["a2712d49-9ad6-42a9-9736-0724c87c45ae","44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e","d3a48f4e-2a75-4bef-9219-f1c98e756985"],"answer":"You live in Oslo.","outcome":"other"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null,"parts":{}},"action":"auto","correction":null,"reference":null,"followups":[],"quarantined":[],"suppressed":["052a4b28-8ee3-46ff-8e97-2ceac86771e6"],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":"You live in Oslo.","verified":false,"replays":4,"id":"rep_008f4f345f59450ba925","created_at":"2026-12-30T08:35:31.426078Z","cut":[],"correction_id":null},"plan":{"keys":{"052a4b28-8ee3-46ff-8e97-2ceac86771e6":"6ecc3c81b52d543ad48780b1bbfeaea7","a2712d49-9ad6-42a9-9736-0724c87c45ae":"d25a51e1b59cb677b070353442d31040","44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e":"e87079bbcb6288653363086f51a5cdf1","d3a48f4e-2a75-4bef-9219-f1c98e756985":"6d4bb83540fbbb1a3e4eb48a946ce173"},"quarantine":[],"suppress":["052a4b28-8ee3-46ff-8e97-2ceac86771e6"],"repeats":{},"spans":{},"store_correction":false,"stored_key":null}}','2026-12-30 08:35:31.426078');
CREATE TABLE meclear_revision (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT meclear_revision_pkc PRIMARY KEY (version_num)
);
INSERT INTO "meclear_revision" VALUES('0005');
CREATE TABLE meclear_rulings (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
CREATE TABLE meclear_settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meclear_settings" VALUES('hash_key','d857ea80b578ac8961c5a81569e62a7481e0fe9f22741114646869c5af7a9d95');
CREATE TABLE meclear_sources (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	message TEXT NOT NULL, 
	id TEXT, 
	role TEXT NOT NULL, 
	thread TEXT, 
	stated BOOLEAN NOT NULL, 
	content TEXT NOT NULL, 
	passages TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", message)
);
CREATE TABLE meclear_threads (
	thread TEXT NOT NULL, 
	turn INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	scope TEXT, 
	saver TEXT, 
	journal TEXT, 
	PRIMARY KEY (thread)
);
CREATE TABLE meclear_tombstones (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", cause)
);
INSERT INTO "meclear_tombstones" VALUES('cy','f9efa9713342050ee313a5c3c8702577','era_678753b29e6649ff8dd7','erased','{"text":"f214ba3d84b24e9c","facts":[[["5ec46aded236","779f09bbd69b","a3763c53433c","fc5533c25b95"],["5ec46aded236","a3763c53433c"],true,false,false,false]],"names":[],"passages":[],"messages":[],"contents":[]}','2026-12-30 08:35:31.702302');
CREATE TABLE meclear_versions (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	id TEXT NOT NULL, 
	text TEXT, 
	fields TEXT NOT NULL, 
	written BOOLEAN NOT NULL, 
	noted_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_versions" VALUES('ana','f2be43858b45124291d190be0fcb6768','a9e7e17d-31ac-44e6-9e66-bea5e461a5ef','User lives in Paris','{"created_at":"2026-12-30T08:35:30.452705+00:00","role":"user"}',1,'2026-12-30 08:35:30.464628');
INSERT INTO "meclear_versions" VALUES('ana','a0b158bf7979b1fa2474cc96aa05447b','e1a120f5-7713-49c6-9ef3-1cf4070c9114','User''s home is a flat in Oslo','{"created_at":"2026-12-30T08:35:30.538372+00:00","role":"user"}',1,'2026-12-30 08:35:30.540190');
INSERT INTO "meclear_versions" VALUES('ana','e1d2a7567de37cc730057f4bcddc5820','dd492c8e-97f1-4bc6-b21d-e40f9601c8d6','User drinks green tea','{"created_at":"2026-12-30T08:35:30.578333+00:00","role":"user"}',1,'2026-12-30 08:35:30.579686');
INSERT INTO "meclear_versions" VALUES('ana','6988da6648df62b193d38a72dab65948','7bc867ac-3536-4c5e-be60-842f77ddff40','User has a cat called Miso','{"created_at":"2026-12-30T08:35:30.605368+00:00","role":"user"}',1,'2026-12-30 08:35:30.606906');
INSERT INTO "meclear_versions" VALUES('ana','3ca159a4bece27b7bab3c3afb5e85eae','80eb3110-9891-464f-b7ce-634fe4336fe8','Takes the Métro','{"created_at":"2026-12-30T08:35:30.647037+00:00","role":"user","derived_from":["a9e7e17d-31ac-44e6-9e66-bea5e461a5ef"]}',1,'2026-12-30 08:35:30.658047');
INSERT INTO "meclear_versions" VALUES('ana','3b9132115de9e6d0c8576131c73cbf27','cor_6630fb69bc7f4c3d9bd5-1','I moved to Oslo.','{"created_at":"2026-12-30T08:35:30.894756+00:00","role":"user"}',0,'2026-12-30 08:35:30.997699');
INSERT INTO "meclear_versions" VALUES('bo','6ecc3c81b52d543ad48780b1bbfeaea7','052a4b28-8ee3-46ff-8e97-2ceac86771e6','User lives in Paris','{"created_at":"2026-12-30T08:35:31.158980+00:00","role":"user"}',1,'2026-12-30 08:35:31.161028');
INSERT INTO "meclear_versions" VALUES('bo','d25a51e1b59cb677b070353442d31040','a2712d49-9ad6-42a9-9736-0724c87c45ae','User''s home is a flat in Oslo','{"created_at":"2026-12-30T08:35:31.178267+00:00","role":"user"}',1,'2026-12-30 08:35:31.179541');
INSERT INTO "meclear_versions" VALUES('bo','e87079bbcb6288653363086f51a5cdf1','44b3ee91-6d3a-4e4c-a052-0b7e89ba6a5e','User drinks green tea','{"created_at":"2026-12-30T08:35:31.209843+00:00","role":"user"}',1,'2026-12-30 08:35:31.211411');
INSERT INTO "meclear_versions" VALUES('bo','6d4bb83540fbbb1a3e4eb48a946ce173','d3a48f4e-2a75-4bef-9219-f1c98e756985','User has a cat called Miso','{"created_at":"2026-12-30T08:35:31.232899+00:00","role":"user"}',1,'2026-12-30 08:35:31.238851');
INSERT INTO "meclear_versions" VALUES('cy','e64f3119f1b0ed05c5f8e6cda9bcd0a0','c578ed2c-09fe-415f-b1ee-32cb4db870c2','Lives in Paris.','{"created_at":"2024-03-01T00:00:00+00:00","role":"user"}',1,'2026-12-30 08:35:31.499411');
INSERT INTO "meclear_versions" VALUES('cy','b9a187ba69e94ef577e88a14d5580d52','35b877e3-46e3-4542-9c81-7c331c05062b','Moved to Oslo.','{"created_at":"2025-09-01T00:00:00+00:00","role":"user"}',1,'2026-12-30 08:35:31.554130');
INSERT INTO "meclear_versions" VALUES('cy','17151a23ea1970817f7e329aa4f19975','456d4840-a468-4a25-93c8-8808b46d2dd7','Has asthma.','{"created_at":"2026-12-30T08:35:31.598005+00:00","role":"user","purposes":["care"]}',1,'2026-12-30 08:35:31.599987');
INSERT INTO "meclear_versions" VALUES('cy','f9efa9713342050ee313a5c3c8702577','7e48eedf-d794-4342-afdd-ea7aac58e0ea',NULL,'{}',1,'2026-12-30 08:35:31.635539');
INSERT INTO "meclear_versions" VALUES('di','3c83161c547546ebfd0b0f3fbf6cbbee','b1ce21bc-14d9-4ace-bde7-11cd01f6a251','User lives in Paris.
User is allergic to shellfish.','{"created_at":"2026-12-30T08:35:31.998677+00:00","role":"user"}',1,'2026-12-30 08:35:32.004005');
INSERT INTO "meclear_versions" VALUES('di','d0aef3127efcfda2cd4e60fb13b2cea0','cor_c420c6e9a6ff4048a9da-1','I moved to Oslo.','{"created_at":"2026-12-30T08:35:32.029716+00:00","role":"user"}',0,'2026-12-30 08:35:32.068254');
CREATE INDEX meclear_versions_by_id ON meclear_versions (scope, id);
CREATE INDEX meclear_edges_by_child ON meclear_edges (scope, child);
CREATE INDEX meclear_holds_by_cause ON meclear_holds (scope, cause);
CREATE INDEX meclear_holds_by_origin ON meclear_holds (scope, origin);
CREATE INDEX meclear_holds_by_kind ON meclear_holds (scope, kind);
CREATE INDEX meclear_answers_by_time ON meclear_answers (scope, created_at);
CREATE INDEX meclear_answers_by_thread ON meclear_answers (scope, thread, created_at);
CREATE UNIQUE INDEX meclear_repairs_by_signal ON meclear_repairs (scope, signal);
CREATE INDEX meclear_repairs_by_answer ON meclear_repairs (scope, answer);
CREATE INDEX meclear_repairs_by_time ON meclear_repairs (scope, created_at);
CREATE INDEX meclear_events_by_time ON meclear_events (scope, created_at);
CREATE INDEX meclear_findings_by_rival ON meclear_findings (scope, rival);
CREATE INDEX meclear_erasures_open ON meclear_erasures (open);
CREATE INDEX meclear_threads_by_state ON meclear_threads (state);
CREATE INDEX meclear_answers_by_expiry ON meclear_answers (expires_at);
CREATE UNIQUE INDEX meclear_corrections_by_signal ON meclear_corrections (scope, signal);
CREATE INDEX meclear_corrections_by_time ON meclear_corrections (scope, created_at);
CREATE INDEX meclear_corrections_by_due ON meclear_corrections (scope, due_at);
CREATE INDEX meclear_corrections_by_expiry ON meclear_corrections (expires_at);
CREATE INDEX meclear_amendments_by_time ON meclear_amendments (scope, created_at);
CREATE INDEX meclear_holds_by_time ON meclear_holds (scope, created_at);
CREATE INDEX meclear_events_by_kind ON meclear_events (kind, created_at);
COMMIT;
